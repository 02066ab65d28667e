package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.rankscope.collectives.Fault;
import dev.rankscope.collectives.detect.Doubt;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.BaselineWarnings;
import dev.rankscope.core.job.StepRange;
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
                + joint.map(saved -> " Fixing "
                                + (priced == 1
                                        ? (culprits.size() > 1 ? "them" : "it")
                                        : priced == 2 ? "both findings" : "all " + priced + " findings")
                                + " saves "
                                + Text.duration(saved.toNanos()) + " of a " + FindingText.time(stepTime) + " step ("
                                + Text.percent(saved.toNanos() / stepTime) + ").")
                        .orElse("");
    }

    static String healthy(Evidence evidence, boolean stalls, double detectable) {
        boolean unlinked = evidence.changes().isEmpty()
                && !evidence.groups().isEmpty()
                && evidence.groups().stream().allMatch(group -> group.siblings().size() < 2)
                && evidence.job().ranks().stream().allMatch(rank -> rank.links().isEmpty());
        return "No rank is slow" + (stalls ? ", apart from stalls that cost little" : "") + ". A lasting slowdown of "
                + Text.percent(detectable) + " on any rank would have shown."
                + (unlinked
                        ? " No two groups make the same collectives, so a slow link in those would show only against a baseline."
                        : "")
                + (evidence.job().statesSize()
                        ? ""
                        : " The profile does not state the job's size, so check that no rank is missing.");
    }

    /** Returns a caveat, with a space before it, if only one step was judged. */
    static String oneStep(Evidence evidence) {
        return evidence.times().completeSteps() == 1
                ? " One step cannot tell what lasts from what passes; profile more to be sure."
                : "";
    }

    static String cannotTell(Evidence evidence, Doubt doubt) {
        String ranks = Text.numbered("rank", doubt.ranks());
        return "Cannot tell: "
                + switch (doubt.reason()) {
                    case ONE_RANK -> "there is only one rank; profile at least two of the job";
                    case NO_CALLS -> "the profile has no communication calls; record device activity too";
                    case NO_STEPS ->
                        (evidence.range().equals(StepRange.ALL) ? "the profile" : "the chosen range")
                                + " has no complete step"
                                + (evidence.times().hasStandIns()
                                        ? ": it marks none, and its ranks were cut off at different points of their work"
                                        : "");
                    case HIDDEN_GRAPHS ->
                        "CUDA graphs hide their kernels, and any waiting in them; record with --cuda-graph-trace=node";
                    case KERNELLESS_CALLS -> "some calls launched no kernel, so the waiting in them cannot be measured";
                    case OVERLAP_WITHOUT_KERNELS ->
                        "communication runs beside compute that was not recorded; record kernels too";
                    case LONE_STAGES ->
                        "the stages of " + ranks
                                + " have no replica, so a slow device would look like more work; compare with a baseline";
                    case UNRECORDED_WAIT ->
                        "time is lost on " + ranks + " outside any recorded call, perhaps at a barrier on the host";
                    case UNLIKE_RANKS ->
                        "time is lost on " + ranks
                                + " in waiting for members of the same group that run other kernels, and so cannot be compared";
                    case LOW_COVERAGE ->
                        "the complete steps cover only " + Text.percent(doubt.amount()) + " of the capture";
                    case LATE_START ->
                        "ranks began the only step " + FindingText.time(doubt.amount())
                                + " apart, and the cause lies before it; profile more steps";
                    case FAST_RANKS ->
                        "the work takes up to " + Text.percent(doubt.amount()) + " less time on " + ranks
                                + " than elsewhere, so either there is less of it or all other ranks are slow";
                    case UNEVEN ->
                        "no rank stands out, but the ranks are uneven enough to lose " + Text.percent(doubt.amount())
                                + " of a step in waiting";
                    case NO_REPLAY ->
                        "no rank stands out, but the ranks wait much, and their calls cannot be replayed to see whether that is needed";
                    case NO_PEER ->
                        "nothing can be compared with " + ranks + ", for lack of a peer or of two complete steps";
                    case TOO_NOISY ->
                        "times vary so much that only a slowdown of " + Text.percent(doubt.amount())
                                + " would show; profile more steps";
                    case ABSENT_RANKS ->
                        "no captured rank is slow, but all may be waiting for " + ranks + ", which the profile lacks";
                    case UNKNOWN_SIZE ->
                        "the profile does not state the job's size, and the calls of " + ranks
                                + " seem to wait for a rank that it lacks";
                    case REPEATED_STALLS ->
                        "only " + ranks + " stalls, and more than once; profile more steps to see whether it goes on";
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
        if (evidence.times().hasStandIns() && evidence.times().steps() > 0) {
            warnings.add("The profile marks no steps, so "
                    + (evidence.times().steps() == 1
                            ? "all of it is judged as one."
                            : "the repeats of its work stand in for them."));
        }
        if (!evidence.waitingKernels().isEmpty()) {
            warnings.add("Kernels that start apart and end together on several ranks are taken for communication: "
                    + Text.some(evidence.waitingKernels()) + ".");
        }
        if (!evidence.warmUps().isEmpty()) {
            warnings.add("A capture's first step is slow on all ranks, as when the profiler starts, so "
                    + Text.numbered("step", evidence.warmUps())
                    + (evidence.warmUps().size() == 1 ? " is" : " are") + " left out.");
        }
        for (Set<Integer> lacking : evidence.lacking()) {
            warnings.add("Some steps of " + Text.numbered("rank", evidence.job().global(lacking))
                    + " lack calls, so they are left out of the diagnosis.");
        }
        prices.withheld().ifPresent(reason -> warnings.add("Savings are withheld, since " + reason + "."));
        evidence.changes()
                .ifPresent(changes -> warnings.addAll(BaselineWarnings.between(
                        evidence.job(), changes.baseline().job())));
        return warnings;
    }

    /** Returns a pointer to the breakdown, with a space before it, if all devices idle much. Peers cannot show what they share. */
    static String idleDevices(Evidence evidence) {
        StepTimes times = evidence.times();
        double share = Samples.median(
                Samples.of(times.ranks(), rank -> times.mean(Measure.IDLE, rank) / times.mean(Measure.LENGTH, rank)));
        return times.hasKernels() && share >= Thresholds.IDLE_DEVICES
                ? " The devices idle " + Text.percent(share) + " of the time; a breakdown of device time shows why."
                : "";
    }
}
