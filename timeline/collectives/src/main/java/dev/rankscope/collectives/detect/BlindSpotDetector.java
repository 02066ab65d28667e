package dev.rankscope.collectives.detect;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.LastArrival;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerComparison;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Sensitivity;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.ClockModel;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Says what could not be judged. It finds no fault, but keeps a run from being called healthy. */
final class BlindSpotDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        AlignedJob job = evidence.job();
        Sensitivity sensitivity = Sensitivity.of(evidence);
        List<Doubt> doubts = new ArrayList<>();
        BiConsumer<Boolean, Doubt> note = (holds, doubt) -> doubts.addAll(holds ? List.of(doubt) : List.of());
        note.accept(job.size() < 2, Doubt.of(Doubt.Reason.ONE_RANK));
        note.accept(job.ranks().stream().allMatch(rank -> rank.calls().size() == 0), Doubt.of(Doubt.Reason.NO_CALLS));
        note.accept(
                job.ranks().stream().anyMatch(rank -> rank.hiddenGraphs() > 0), Doubt.of(Doubt.Reason.HIDDEN_GRAPHS));
        note.accept(times.completeSteps() == 0, Doubt.of(Doubt.Reason.NO_STEPS));
        note.accept(
                job.ranks().stream().anyMatch(rank -> rank.kernellessCalls() > 0),
                Doubt.of(Doubt.Reason.KERNELLESS_CALLS));
        note.accept(times.isEstimated(), Doubt.of(Doubt.Reason.OVERLAP_WITHOUT_KERNELS));
        boolean stages = sensitivity.unjudged().stream()
                        .allMatch(rank -> job.topology().stage(rank) != Topology.NO_STAGE
                                && Samples.count(times.row(Measure.OWN, rank)) > 0)
                && !evidence.stages().isEmpty();
        note.accept(
                !sensitivity.unjudged().isEmpty(),
                Doubt.of(stages ? Doubt.Reason.LONE_STAGES : Doubt.Reason.NO_PEER, job.global(sensitivity.unjudged())));
        List<Integer> hidden = IntStream.range(0, job.size())
                .filter(rank -> times.mean(Measure.HIDDEN, rank) > Thresholds.COSTLY_STALLS * times.stepTime())
                .boxed()
                .toList();
        note.accept(!hidden.isEmpty(), Doubt.of(Doubt.Reason.UNRECORDED_WAIT, job.global(hidden)));
        note.accept(
                evidence.coverage() < Thresholds.COVERAGE, Doubt.of(Doubt.Reason.LOW_COVERAGE, evidence.coverage()));
        note.accept(
                sensitivity.detectable() > Thresholds.BLIND,
                Doubt.of(Doubt.Reason.TOO_NOISY, sensitivity.detectable()));
        unlikeRanks(evidence).ifPresent(doubts::add);
        unknownSize(evidence).ifPresent(doubts::add);
        for (PeerGroup group : evidence.peers()) {
            fastRanks(group).ifPresent(doubts::add);
            double apart = startsApart(group);
            note.accept(apart > Thresholds.UNEVEN * times.stepTime(), Doubt.of(Doubt.Reason.LATE_START, apart));
        }
        return Outcome.cannotTell(doubts);
    }

    /** Returns how far apart peers began their only step. What held the last one up lies before the capture. */
    private static double startsApart(PeerGroup group) {
        StepTimes times = group.times();
        ClockModel clocks = times.job().clocks();
        int step = IntStream.range(0, times.steps())
                .filter(each -> times.has(group.rank(0), each))
                .findFirst()
                .orElse(-1);
        if (!group.own().isOneStep() || step < 0) {
            return 0;
        }
        LongSummaryStatistics starts = group.ranks().stream()
                .filter(rank -> times.has(rank, step) && clocks.root(rank) == clocks.root(group.rank(0)))
                .mapToLong(rank -> clocks.align(rank, times.window(rank, step).start()))
                .summaryStatistics();
        return (double) (starts.getMax() - starts.getMin());
    }

    /** Too few fast ranks to serve as the reference either have less work, or are the only healthy ones. */
    private static Optional<Doubt> fastRanks(PeerGroup group) {
        PeerComparison own = group.own();
        double[] usual = Samples.of(group.size(), own::usual);
        double middle = Samples.median(usual);
        double bar = Math.max(
                Thresholds.FAST_RANK * own.level(),
                Thresholds.OBVIOUS_SIGMAS
                        * own.noise()
                        / Math.sqrt(group.times().completeSteps()));
        List<Integer> fast = IntStream.range(0, group.size())
                .filter(peer -> middle - usual[peer] > bar)
                .mapToObj(group::rank)
                .toList();
        return fast.isEmpty()
                ? Optional.empty()
                : Optional.of(new Doubt(
                        Doubt.Reason.FAST_RANKS,
                        group.times().job().global(fast),
                        (middle - Samples.quantile(usual, 0)) / (own.level() + middle)));
    }

    /** Ranks that run other kernels are no peers; but if they make most of their calls together, the quicker ones wait. */
    private static Optional<Doubt> unlikeRanks(Evidence evidence) {
        Map<List<Object>, List<PeerGroup>> byBusiest = new HashMap<>();
        for (PeerGroup group : evidence.peers()) {
            int rank = group.rank(0);
            Multiset<Communicator> used = HashMultiset.create();
            IntStream.range(
                            0,
                            evidence.peers().size() > 1
                                    ? evidence.job().rank(rank).calls().size()
                                    : 0)
                    .forEach(call -> used.add(evidence.job().groupOf(rank, call)));
            used.entrySet().stream()
                    .max(Comparator.comparingInt(Multiset.Entry::getCount))
                    .ifPresent(busiest -> byBusiest
                            .computeIfAbsent(List.of(busiest.getElement(), group.stage()), key -> new ArrayList<>())
                            .add(group));
        }
        List<Integer> quicker = new ArrayList<>();
        for (List<PeerGroup> together : byBusiest.values()) {
            double slowest = together.stream()
                    .mapToDouble(group -> group.own().level())
                    .max()
                    .orElseThrow();
            together.stream()
                    .filter(group -> slowest - group.own().level()
                            > Thresholds.UNEVEN * evidence.times().stepTime())
                    .forEach(group -> quicker.addAll(group.ranks()));
        }
        return quicker.isEmpty()
                ? Optional.empty()
                : Optional.of(Doubt.of(Doubt.Reason.UNLIKE_RANKS, evidence.job().global(quicker)));
    }

    /** Without the job's size, only the calls can show that its highest ranks are missing: equal transfers differ, or end late. */
    private static Optional<Doubt> unknownSize(Evidence evidence) {
        AlignedJob job = evidence.job();
        boolean stated = job.statesSize();
        return evidence.groups().stream()
                .filter(group -> !stated && group.group().callers().size() == job.size())
                .filter(group -> LastArrival.in(job, group.transfers().sets()) == LastArrival.ABSENT
                        || (group.transfers().sets().stream().allMatch(set -> set.bytes(0) >= 0)
                                && Samples.quantile(group.extra(), Thresholds.MOST_STEPS)
                                        > Thresholds.COSTLY_STALLS
                                                * evidence.times().stepTime()))
                .findFirst()
                .map(group -> Doubt.of(
                        Doubt.Reason.UNKNOWN_SIZE, job.global(group.group().callers())));
    }
}
