package dev.rankscope.advisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.rankscope.advisor.audit.AuditRules;
import dev.rankscope.advisor.export.ThreadScript;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The binding advice as a Markdown document. Immutable: each option returns a new one. */
public final class Suggestion {
    private static final ImmutableList<List<FindingKind>> CHECKS = ImmutableList.of(
            List.of(FindingKind.MAIN_CORE_SHARED),
            List.of(FindingKind.SQ_TASK_UNBOUND, FindingKind.SQ_TASK_CROWDED),
            List.of(FindingKind.REMOTE_NODE),
            List.of(FindingKind.DATALOADER_NOT_ISOLATED),
            List.of(FindingKind.SINGLE_CPU),
            List.of(FindingKind.OVERLAPPING_RANKS));

    private final Plan plan;
    private final Language language;
    private final String hint;
    private final Clock clock;

    /** The document's language. */
    public enum Language {
        ENGLISH,
        CHINESE
    }

    Suggestion(Plan plan, Language language, String hint, Clock clock) {
        this.plan = plan;
        this.language = language;
        this.hint = hint;
        this.clock = clock;
    }

    /** Sets the language; English by default. */
    public Suggestion language(Language chosen) {
        return new Suggestion(plan, chosen, hint, clock);
    }

    /** Adds a sentence of your own to the NUMA advice. */
    public Suggestion numaHint(String text) {
        return new Suggestion(plan, language, text, clock);
    }

    /** Sets the clock that dates the document; the system's, in UTC, by default. */
    public Suggestion clock(Clock source) {
        return new Suggestion(plan, language, hint, source);
    }

    /** Returns the document. Its checklist is ticked by an audit of the host's threads. */
    public String toMarkdown() {
        Properties words = words();
        boolean queue = plan.ranks().stream()
                .anyMatch(rank -> rank.device()
                        .filter(device -> device.vendor() == Vendor.ASCEND)
                        .isPresent());
        StringBuilder out = new StringBuilder();
        out.append(String.format(
                Locale.ROOT,
                words.getProperty("head"),
                LocalDateTime.now(clock),
                plan.host().online().size(),
                plan.host().cores().size(),
                plan.host().nodes().size(),
                plan.host().devices().size()));
        out.append(plan.host().threads().isEmpty() ? words.getProperty("placeholders") : "");
        for (Role role : ThreadScript.PINNING_ORDER) {
            if (role != Role.SQ_TASK || queue) {
                out.append(words.getProperty("role." + role))
                        .append(code(plan.whyNoScript()
                                .map(reason -> List.of("# Left alone, since " + reason))
                                .orElseGet(() -> ThreadScript.commands(plan, role, ""))));
            }
        }
        out.append(words.getProperty("numa"))
                .append(code(plan.export(Export.NUMACTL).lines().toList()))
                .append(hint.isEmpty() ? "" : Text.markdown(hint) + "\n\n");
        out.append(words.getProperty("table"));
        plan.table("plan")
                .rows()
                .forEach(row -> out.append(plan.table("plan").columns().stream()
                        .map(row::getString)
                        .collect(Collectors.joining(" | ", "| ", " |\n"))));
        Stream.concat(plan.findings().stream().map(Finding::summary), plan.warnings().stream())
                .forEach(note -> out.append("\n> ").append(Text.markdown(note)).append('\n'));
        out.append(words.getProperty("risks"))
                .append(words.getProperty("priorities"))
                .append(words.getProperty("checklist"));
        AuditRules rules = new AuditRules(plan, plan.host());
        List<FindingKind> broken = Lists.transform(rules.faults(), AuditRules.Fault::kind);
        boolean judged = rules.doubt().isEmpty();
        for (List<FindingKind> kinds : CHECKS) {
            if (queue || !kinds.contains(FindingKind.SQ_TASK_UNBOUND)) {
                out.append(judged && Collections.disjoint(kinds, broken) ? "- [x] " : "- [ ] ")
                        .append(words.getProperty("check." + kinds.get(0)))
                        .append('\n');
            }
        }
        return out.append(judged ? "" : words.getProperty("unchecked")).toString();
    }

    @Override
    public String toString() {
        return toMarkdown();
    }

    /** An indented block has no fence that a thread's name could close. */
    private static String code(List<String> lines) {
        return lines.stream().map(line -> "    " + line + "\n").collect(Collectors.joining()) + "\n";
    }

    private Properties words() {
        Properties words = new Properties();
        try (Reader in = new InputStreamReader(
                requireNonNull(
                        Suggestion.class.getResourceAsStream(Ascii.toLowerCase(language.name()) + ".properties")),
                UTF_8)) {
            words.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return words;
    }
}
