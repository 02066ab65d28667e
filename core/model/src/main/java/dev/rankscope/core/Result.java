package dev.rankscope.core;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

    /** Takes the builder's present content. */
    protected Result(Builder content) {
        verdict = content.verdict;
        summary = content.summary;
        findings = ImmutableList.copyOf(content.findings);
        tables = ImmutableList.copyOf(content.tables.values());
        charts = ImmutableList.copyOf(content.charts);
        warnings = ImmutableList.copyOf(content.warnings);
    }

    /** Starts a result with its conclusion, in a sentence or two. */
    public static Builder builder(String summary) {
        return new Builder(summary);
    }

    /** Returns the verdict, or nothing where the result only describes. */
    public final Optional<Verdict> verdict() {
        return verdict;
    }

    /** Returns the conclusion; a combined result has a line for each part. */
    public final String summary() {
        return summary;
    }

    /** Returns the findings, the most important of each analysis first. */
    public final ImmutableList<Finding> findings() {
        return findings;
    }

    /** Returns the findings of one kind. */
    public final ImmutableList<Finding> findings(String kind) {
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

    /** Returns every loss, repair and inference behind this result. */
    public final ImmutableList<String> warnings() {
        return warnings;
    }

    /**
     * Combines two results, this one first. The worse verdict wins, and a result without one has no say. Repeated
     * warnings and tables appear once; a different table whose name is taken gets a suffix such as {@code _2}.
     */
    public final Result and(Result other) {
        Builder both = builder(summary + "\n" + other.summary);
        Stream.concat(verdict.stream(), other.verdict.stream())
                .max(Comparator.naturalOrder())
                .ifPresent(both::verdict);
        for (Result part : List.of(this, other)) {
            both.findings(part.findings).warnings(part.warnings);
            part.tables.forEach(both::table);
            part.charts.forEach(both::chart);
        }
        return both.build();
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
        return Text.printable(text.toString());
    }

    /** Collects the parts of a result. */
    public static final class Builder {
        private final String summary;
        private final List<Finding> findings = new ArrayList<>();
        private final Map<String, Table> tables = new LinkedHashMap<>();
        private final List<Chart> charts = new ArrayList<>();
        private final Set<String> warnings = new LinkedHashSet<>();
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
            return this;
        }

        /** Adds a table, unless an equal one is there. */
        @CanIgnoreReturnValue
        public Builder table(Table table) {
            Table named = table;
            for (int copy = 2; tables.containsKey(named.name()) && !named.equals(tables.get(named.name())); copy++) {
                named = table.renamed(table.name() + "_" + copy);
            }
            tables.put(named.name(), named);
            return this;
        }

        /** Adds a chart. */
        @CanIgnoreReturnValue
        public Builder chart(Chart chart) {
            charts.add(chart);
            return this;
        }

        /** Adds warnings, each once. */
        @CanIgnoreReturnValue
        public Builder warnings(Collection<String> more) {
            warnings.addAll(more);
            return this;
        }

        /** Returns the result. */
        public Result build() {
            return new Result(this);
        }
    }
}
