package dev.rankscope.core;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.core.internal.Text;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;

/**
 * One thing that is wrong, with its evidence and its remedy.
 *
 * @param kind a stable name such as {@code slow-rank}
 * @param ranks the ranks concerned
 * @param summary one sentence for a reader
 * @param evidence the measurements behind it, a sentence each
 * @param remedy what to do next
 * @param savedPerStep what fixing it would save in each step; empty where that is not known
 * @param details further facts for programs, such as {@code victims}: strings, numbers or lists of them
 */
public record Finding(
        String kind,
        ImmutableSortedSet<Integer> ranks,
        String summary,
        ImmutableList<String> evidence,
        String remedy,
        Optional<Duration> savedPerStep,
        ImmutableMap<String, Object> details) {

    /** The detail that holds what fixing this and all other findings saves, in nanoseconds per step. */
    public static final String SAVED_TOGETHER = "savedTogetherNsPerStep";

    /** Share of the joint saving. A figure below it reads as "harmless", when the fault is only hidden by another. */
    private static final double MASKED_SHARE = 0.02;

    /** Replaces control characters, so that a name from a file cannot start a line of its own. */
    public Finding {
        kind = Text.line(kind);
        summary = Text.line(summary);
        evidence = evidence.stream().map(Text::line).collect(toImmutableList());
        remedy = Text.line(remedy);
    }

    /** Returns a finding of a built-in kind, with no evidence, saving or details yet. */
    public static Finding of(FindingKind kind, Collection<Integer> ranks, String summary, String remedy) {
        return of(kind.toString(), ranks, summary, remedy);
    }

    /** Returns a finding with no evidence, saving or details yet. */
    public static Finding of(String kind, Collection<Integer> ranks, String summary, String remedy) {
        return new Finding(
                kind,
                ImmutableSortedSet.copyOf(ranks),
                summary,
                ImmutableList.of(),
                remedy,
                Optional.empty(),
                ImmutableMap.of());
    }

    /** Returns a copy with one more sentence of evidence. */
    public Finding withEvidence(String sentence) {
        var more =
                ImmutableList.<String>builder().addAll(evidence).add(sentence).build();
        return new Finding(kind, ranks, summary, more, remedy, savedPerStep, details);
    }

    /** Returns a copy that states its saving. */
    public Finding withSaving(Duration perStep) {
        return new Finding(kind, ranks, summary, evidence, remedy, Optional.of(perStep), details);
    }

    /** Returns a copy with one more detail: a string, a number or a collection of them. */
    public Finding withDetail(String key, Object value) {
        Object frozen = value instanceof Collection<?> many ? ImmutableList.copyOf(many) : value;
        var more = ImmutableMap.<String, Object>builder()
                .putAll(details)
                .put(key, frozen)
                .buildKeepingLast();
        return new Finding(kind, ranks, summary, evidence, remedy, savedPerStep, more);
    }

    /** Returns a sentence on what fixing it saves: alone, and together with the other findings if there are any. */
    public Optional<String> savingText() {
        return savedPerStep.map(Duration::toNanos).map(alone -> {
            if (!(details.get(SAVED_TOGETHER) instanceof Long together)) {
                return "Fixing it saves " + Text.duration(alone) + " per step.";
            }
            return alone < MASKED_SHARE * together
                    ? "Fixing it together with the others saves " + Text.duration(together)
                            + " per step. Fixing it alone gains next to nothing, since the job would still wait for them."
                    : "Fixing it saves " + Text.duration(alone) + " per step alone, and " + Text.duration(together)
                            + " together with the others.";
        });
    }

    /** Returns the summary, the saving, the evidence and the remedy, a line each. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(kind).append(": ").append(summary);
        savingText().ifPresent(saving -> text.append("\n  ").append(saving));
        evidence.forEach(line -> text.append("\n  ").append(line));
        return text.append("\n  Remedy: ").append(remedy).toString();
    }
}
