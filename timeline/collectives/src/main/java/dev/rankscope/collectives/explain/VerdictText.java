package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.rankscope.collectives.Fault;
import dev.rankscope.collectives.detect.Doubt;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.StepRange;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.core.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Words a diagnosis's summary and its warnings. */
final class VerdictText {
    private VerdictText() {}

    static String problems(
            Evidence evidence, List<Fault> faults, int priced, Optional<Duration> joint, double stepTime) {
        Set<Integer> culprits = faults.stream()
                .filter(Fault::isCulprit)
                .flatMap(fault -> fault.finding().ranks().stream())
                .collect(toImmutableSet());
        String headline = culprits.isEmpty()
                ? faults.get(0).finding().summary()
                : culprits.size() + " of " + evidence.job().size() + " ranks " + (culprits.size() == 1 ? "is" : "are")
                        + " slow: " + Text.numbered("rank", culprits) + ".";
        return headline
                + joint.map(saved -> " Fixing " + (priced == 1 ? "it" : "all " + priced + " findings") + " saves "
                                + Text.duration(saved.toNanos()) + " of a " + FindingText.time(stepTime) + " step ("
                                + Text.percent(saved.toNanos() / stepTime) + ").")
                        .orElse("");
    }

    static String healthy(boolean stalls, double detectable) {
        return "No rank is slow" + (stalls ? ", apart from stalls that cost little" : "") + ". A lasting slowdown of "
                + Text.percent(detectable) + " on any rank would have shown.";
    }

    static String cannotTell(Evidence evidence, Doubt doubt) {
        String ranks = Text.numbered("rank", doubt.ranks());
        return "Cannot tell: "
                + switch (doubt.reason()) {
                    case ONE_RANK -> "there is only one rank; profile at least two of the job";
                    case NO_CALLS -> "the profile has no communication calls; record device activity too";
                    case TOO_FEW_STEPS ->
                        (evidence.range().equals(StepRange.ALL) ? "the profile has " : "the chosen range has ")
                                + Text.count((long) doubt.amount(), "step")
                                + ", and it takes two, better ten, to tell a slow rank from chance";
                    case NO_PEER ->
                        "nothing can be compared with " + ranks + ", for lack of a peer or of two complete steps";
                    case TOO_NOISY ->
                        "steps vary so much that only a slowdown of " + Text.percent(doubt.amount())
                                + " would show; profile more of them";
                    case ABSENT_RANKS ->
                        "no captured rank is slow, but all may be waiting for " + ranks + ", which the profile lacks";
                    case EMPTY_BASELINE -> "the baseline has no complete step";
                }
                + ".";
    }

    /** Returns a sentence on the baseline, with a space before it; nothing without one. */
    static String baseline(Evidence evidence) {
        return evidence.changes()
                .map(changes -> changes.isPossible()
                        ? " A step takes " + FindingText.time(evidence.times().stepTime()) + ", against "
                                + FindingText.time(changes.baseline().stepTime()) + " in the baseline."
                        : " The baseline cannot be compared: both runs need complete steps.")
                .orElse("");
    }

    static List<String> warnings(Evidence evidence, Prices prices) {
        List<String> warnings = new ArrayList<>();
        if (evidence.times().recorded() == StepTimes.Recorded.SOME_KERNELS) {
            warnings.add("Only some ranks have kernels, so all are judged by their communication alone.");
        }
        if (evidence.times().hasStandIns()) {
            warnings.add(
                    "The profile marks no steps, so the stretches between recurring collectives stand in for them.");
        }
        for (Set<Integer> lacking : evidence.lacking()) {
            warnings.add("Some steps of " + Text.numbered("rank", evidence.job().global(lacking))
                    + " lack calls, so they are left out of the diagnosis.");
        }
        prices.withheld().ifPresent(reason -> warnings.add("Savings are withheld, since " + reason + "."));
        evidence.changes()
                .ifPresent(changes ->
                        changes.baseline().job().warnings().forEach(warning -> warnings.add("Baseline: " + warning)));
        return warnings;
    }
}
