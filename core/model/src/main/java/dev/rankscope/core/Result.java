package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What every analysis returns: a verdict, a summary, findings, tables, charts and warnings. Immutable.
 *
 * <p>Analyses extend it with typed accessors. Reports and assertions need only this class.
 */
public class Result {
    private static final int PRINTED_ITEMS = 5;

    private final Optional<Verdict> verdict;
    private final String summary;
    private final ImmutableList<Finding> findings;
    private final ImmutableList<Table> tables;
    private final ImmutableList<Chart> charts;
    private final ImmutableList<String> warnings;
    private final ImmutableSet<String> declaredKinds;
    private final ImmutableSet<Path> inputs;
    private final ImmutableList<Section> sections;
    private final ImmutableMap<String, String> facts;
    private final ImmutableMap<String, String> terms;
    private final boolean background;

    /** Takes the builder's present content. */
    protected Result(Builder content) {
        verdict = content.verdict;
        summary = content.summary;
        findings = ImmutableList.copyOf(content.findings);
        tables = ImmutableList.copyOf(content.tables.values());
        sections = content.sections.build();
        charts = sections.stream().flatMap(section -> section.charts().stream()).collect(toImmutableList());
        facts = ImmutableMap.copyOf(content.facts);
        terms = ImmutableMap.copyOf(content.terms);
        background = content.background;
        warnings = ImmutableList.copyOf(content.warnings);
        declaredKinds = ImmutableSet.copyOf(content.kinds);
        inputs = ImmutableSet.copyOf(content.inputs);
    }

    /** Starts a result with its conclusion, in a sentence or two on one line. */
    public static Builder builder(String summary) {
        return new Builder(Text.line(summary));
    }

    /** Returns the verdict, or nothing where the result only describes. */
    public final Optional<Verdict> verdict() {
        return verdict;
    }

    /** Returns the conclusion. A combined result has a line for each part that is not just {@linkplain Builder#background background}. */
    public final String summary() {
        return summary;
    }

    /** Returns the findings, the most important of each analysis first. */
    public final ImmutableList<Finding> findings() {
        return findings;
    }

    /** Returns the findings of a built-in kind. */
    public final ImmutableList<Finding> findings(FindingKind kind) {
        return findings(kind.toString());
    }

    /**
     * Returns the findings of one kind, such as {@code slow-rank}.
     *
     * @throws IllegalArgumentException if the kind is no {@link FindingKind} and this result does not declare it, so
     *     that a typo does not read as "none found"
     */
    public final ImmutableList<Finding> findings(String kind) {
        Set<String> known = new TreeSet<>(declaredKinds);
        Arrays.stream(FindingKind.values()).forEach(each -> known.add(each.toString()));
        checkArgument(
                known.contains(kind),
                "No analysis declares the kind of finding \"%s\". There are %s; declare your own with Result.Builder.kinds.",
                kind,
                known);
        return findings.stream().filter(finding -> finding.kind().equals(kind)).collect(toImmutableList());
    }

    /** Returns the tables, whose names differ. */
    public final ImmutableList<Table> tables() {
        return tables;
    }

    /**
     * Returns the table with this name.
     *
     * @throws IllegalArgumentException if there is none; the message lists those that exist
     */
    public final Table table(String name) {
        return tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "No table " + name + "; there are " + Lists.transform(tables, Table::name)));
    }

    /** Returns what a report should draw. */
    public final ImmutableList<Chart> charts() {
        return charts;
    }

    /** Returns the charts and tables, grouped by the question that they answer. */
    public final ImmutableList<Section> sections() {
        return sections;
    }

    /** Returns what was analysed, by label: the source, and such facts as its ranks and steps. */
    public final ImmutableMap<String, String> facts() {
        return facts;
    }

    /** Returns the meanings of the terms that this result may use. A report explains those that it does use. */
    public final ImmutableMap<String, String> terms() {
        return terms;
    }

    /** Returns every loss, repair and inference behind this result. */
    public final ImmutableList<String> warnings() {
        return warnings;
    }

    /** Returns the files that this result was computed from. No report of it replaces or removes them. */
    public final ImmutableSet<Path> inputs() {
        return inputs;
    }

    /**
     * Combines two results, this one first. The worse verdict wins, and a result without one has no say. Repeated
     * warnings and tables appear once, and so does a heavy stage of one profile; a different table whose name is taken gets a suffix such as {@code _2}.
     */
    public final Result and(Result other) {
        Builder both = new Builder(
                background == other.background ? summary + "\n" + other.summary : background ? other.summary : summary);
        Stream.concat(verdict.stream(), other.verdict.stream())
                .max(Comparator.naturalOrder())
                .ifPresent(both::verdict);
        both.findings(findings)
                .findings(other.findings.stream()
                        .filter(finding -> !repeats(other, finding))
                        .toList());
        for (Result part : List.of(this, other)) {
            both.warnings(part.warnings).inputs(part.inputs);
            both.kinds.addAll(part.declaredKinds);
            part.facts.forEach(both::fact);
            both.terms(part.terms);
            part.sections.forEach(section -> {
                both.sections.start(section.title(), section.text(), section.supports(), section.background());
                section.tables().forEach(both::table);
                section.charts().forEach(both::chart);
            });
        }
        both.background = background && other.background;
        return both.build();
    }

    /** The diagnosis and the micro-batches both see a heavy stage, by the same threshold, and it should be reported once. */
    private boolean repeats(Result other, Finding finding) {
        return finding.kind().equals(FindingKind.STAGE_IMBALANCE.toString())
                && (inputs.isEmpty() || !Collections.disjoint(inputs, other.inputs))
                && findings(FindingKind.STAGE_IMBALANCE).stream()
                        .anyMatch(mine -> mine.ranks().containsAll(finding.ranks()));
    }

    /** Returns the conclusion, then the first findings and warnings, then the start of the first table. */
    @Override
    public final String toString() {
        StringBuilder text = new StringBuilder(summary);
        findings.stream()
                .limit(PRINTED_ITEMS)
                .forEach(finding -> text.append("\n").append(finding));
        warnings.stream()
                .limit(PRINTED_ITEMS)
                .forEach(warning -> text.append("\nWarning: ").append(warning));
        if (findings.size() > PRINTED_ITEMS || warnings.size() > PRINTED_ITEMS) {
            text.append("\nIn all: ")
                    .append(Text.count(findings.size(), "finding"))
                    .append(", ")
                    .append(Text.count(warnings.size(), "warning"));
        }
        if (!tables.isEmpty()) {
            text.append("\n").append(tables.get(0));
        }
        return text.toString();
    }

    /** Collects the parts of a result. */
    public static final class Builder {
        private final String summary;
        private final List<Finding> findings = new ArrayList<>();
        private final Map<String, Table> tables = new LinkedHashMap<>();
        private final SectionList sections = new SectionList();
        private final Map<String, String> facts = new LinkedHashMap<>();
        private final Map<String, String> terms = new LinkedHashMap<>();
        private boolean background;
        private final Set<String> warnings = new LinkedHashSet<>();
        private final Set<String> kinds = new LinkedHashSet<>();
        private final Set<Path> inputs = new LinkedHashSet<>();
        private Optional<Verdict> verdict = Optional.empty();

        private Builder(String summary) {
            this.summary = summary;
        }

        /** Sets the verdict. Without one the result only describes. */
        @CanIgnoreReturnValue
        public Builder verdict(Verdict value) {
            verdict = Optional.of(value);
            return this;
        }

        /** Adds findings. */
        @CanIgnoreReturnValue
        public Builder findings(Collection<Finding> more) {
            findings.addAll(more);
            more.forEach(finding -> kinds.add(finding.kind()));
            return this;
        }

        /** Declares kinds of finding of your own that were looked for, so that callers can ask for them when none was found. */
        @CanIgnoreReturnValue
        public Builder kinds(String... own) {
            Collections.addAll(kinds, own);
            return this;
        }

        /** Names files that the result was computed from, so that its report never replaces them. */
        @CanIgnoreReturnValue
        public Builder inputs(Collection<Path> files) {
            files.forEach(file -> inputs.add(file.toAbsolutePath()));
            return this;
        }

        /**
         * Says that the result only describes, in words that could be taken for a verdict. Beside any other result its
         * summary is left out, and its sections come last. Call it before adding any.
         */
        @CanIgnoreReturnValue
        public Builder background() {
            background = true;
            return this;
        }

        /** States a fact about what was analysed, such as its number of ranks. Different values of one label are all kept. */
        @CanIgnoreReturnValue
        public Builder fact(String label, String value) {
            facts.merge(
                    label,
                    Text.line(value),
                    (was, is) -> List.of(was.split("; ", -1)).contains(is) ? was : was + "; " + is);
            return this;
        }

        /** Explains terms, each with a sentence. */
        @CanIgnoreReturnValue
        public Builder terms(Map<String, String> meanings) {
            terms.putAll(meanings);
            return this;
        }

        /**
         * Starts a section, which takes the tables and charts that are added next.
         *
         * @param text how to read them
         * @param supports the kinds of finding that they are evidence for
         */
        @CanIgnoreReturnValue
        public Builder section(String title, String text, FindingKind... supports) {
            sections.start(title, text, Lists.transform(List.of(supports), FindingKind::toString), background);
            return this;
        }

        /** Adds a table, unless an equal one is there. */
        @CanIgnoreReturnValue
        public Builder table(Table table) {
            Table named = table;
            for (int copy = 2; tables.containsKey(named.name()) && !named.equals(tables.get(named.name())); copy++) {
                named = table.renamed(table.name() + "_" + copy);
            }
            if (tables.putIfAbsent(named.name(), named) == null) {
                sections.add(named);
            }
            return this;
        }

        /** Adds a chart. */
        @CanIgnoreReturnValue
        public Builder chart(Chart chart) {
            sections.add(chart);
            return this;
        }

        /** Adds warnings, each once. */
        @CanIgnoreReturnValue
        public Builder warnings(Collection<String> more) {
            more.forEach(warning -> warnings.add(Text.line(warning)));
            return this;
        }

        /** Returns the result. */
        public Result build() {
            return new Result(this);
        }
    }
}
