package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerComparison;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.measure.WorkShares;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the ranks that are slower than their peers, for good or again and again, and the hosts that are full of them. */
final class SlowRankDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        List<Slowdown> slow = new ArrayList<>();
        List<Integer> waiting = new ArrayList<>();
        List<Integer> victims = new ArrayList<>();
        List<Slowdown> busier = new ArrayList<>();
        List<Slowdown> routed = new ArrayList<>();
        boolean obscured = evidence.times().isObscured();
        for (PeerGroup group : evidence.peers()) {
            Lateness lateness = new Lateness(group);
            boolean anySlower = IntStream.range(0, group.size()).anyMatch(peer -> group.isLasting(group.own(), peer));
            Set<Integer> settled = new HashSet<>();
            for (int peer = 0; peer < group.size(); peer++) {
                lasting(group, peer, anySlower).ifPresent(one -> {
                    settled.add(one.rank());
                    if (isContention(one) || lateness.mayWaitInGraphs(one)) {
                        victims.add(one.rank());
                    } else if (ExpertImbalanceDetector.looksLikeOne(one)) {
                        routed.add(one);
                    } else if (hasMoreWork(one)) {
                        busier.add(one);
                    } else if (isMeasured(one) || (lateness.isLate(one) && !standsAtBarriers(one))) {
                        slow.add(one);
                    } else {
                        waiting.add(one.rank());
                    }
                });
            }
            RecurringSlowdowns.in(group, settled).stream()
                    .filter(one -> !group.times().isEstimated() || lateness.isLate(one))
                    .filter(one -> !lateness.mayWaitInGraphs(one))
                    .forEach(slow::add);
        }
        Set<Integer> blurred = slow.stream()
                .filter(one -> obscured && !isBeyondJitter(one))
                .map(Slowdown::rank)
                .collect(toImmutableSet());
        slow.removeIf(one -> blurred.contains(one.rank()));
        return Outcome.found(Slowdown.byHost(evidence.job(), slow))
                .and(
                        waiting.isEmpty()
                                ? Outcome.CLEAR
                                : Outcome.cannotTell(Doubt.of(
                                        Doubt.Reason.UNRECORDED_WAIT,
                                        evidence.job().global(waiting))))
                .accountingFor(waiting)
                .accountingFor(blurred)
                .accountingFor(victims)
                .and(DataImbalanceDetector.shownByShapes(evidence, busier))
                .and(ExpertImbalanceDetector.shownByKernels(evidence, routed))
                .accountingFor(Lists.transform(slow, Slowdown::rank));
    }

    private static boolean isContention(Slowdown one) {
        return one.why().cause() == Cause.KERNELS
                && one.group().contention(one.peer(), one.steps().stream())
                        > Math.max(one.excess() / 2, one.excess() - one.group().floor());
    }

    /** Shapes that were not used to share out the work, for lack of steps or beside experts, can still excuse a rank. */
    private static boolean hasMoreWork(Slowdown one) {
        PeerGroup group = one.group();
        if ((one.why().cause() != Cause.KERNELS && one.why().cause() != Cause.OPERATORS)
                || group.shares()
                        .filter(shares -> shares.source() != WorkShares.Source.EXPERTS)
                        .isPresent()) {
            return false;
        }
        double usual = Samples.median(group.normalRanks(one.peer()).stream()
                .mapToDouble(group.times()::workload)
                .toArray());
        return group.times().workload(one.rank()) / usual - 1
                > (one.excess() + group.extraWork(one.peer()))
                        / 2
                        / group.busy().level();
    }

    /** An idle device may be waiting in a call that the profiler missed, and estimated own time may hold waiting. */
    private static boolean isMeasured(Slowdown one) {
        StepTimes times = one.group().times();
        return times.hasKernels() ? one.why().cause() == Cause.KERNELS : !times.isEstimated();
    }

    /** Between prefetches, a rank that lags a little is late for every call, and the same lag is counted each time. */
    private static boolean isBeyondJitter(Slowdown one) {
        StepTimes times = one.group().times();
        return one.excess()
                > Math.max(Thresholds.STALL_SHARE, Thresholds.LAG_PER_CALL * times.mostCalls(one.rank()))
                        * times.stepTime();
    }

    /** A rank that was seen at a barrier in some steps is probably there in the others too, unless its host says otherwise. */
    private static boolean standsAtBarriers(Slowdown one) {
        return one.why().confidence() != Confidence.CONFIRMED
                && one.group().times().mean(Measure.HIDDEN, one.rank()) > Thresholds.AFFECTED_STEP * one.delay();
    }

    private static Optional<Slowdown> lasting(PeerGroup group, int peer, boolean anySlower) {
        return measureThatShows(group, peer, anySlower)
                .map(measure -> {
                    double[] excess = measure.bySteps(peer);
                    double bar = group.workVaries() && measure == group.busy()
                            ? Double.NEGATIVE_INFINITY
                            : Math.min(Thresholds.AFFECTED_STEP * Samples.mean(excess), group.floor());
                    BitSet steps = new BitSet();
                    IntStream.range(0, excess.length)
                            .filter(step -> excess[step] > bar)
                            .forEach(steps::set);
                    return Slowdown.of(group, peer, steps, measure);
                })
                .filter(one -> !group.own().isOneStep() || isMoreThanAPause(one));
    }

    /** In a single step a pause is a stall, since nothing says that it comes again. */
    private static boolean isMoreThanAPause(Slowdown one) {
        return one.why().cause() == Cause.KERNELS
                || one.why().cause() == Cause.OPERATORS
                || one.group().isSlowThroughout(one.peer(), one.steps().nextSetBit(0));
    }

    private static Optional<PeerComparison> measureThatShows(PeerGroup group, int peer, boolean anySlower) {
        double own = group.own().usual(peer);
        double busy = group.busy().usual(peer);
        double idle = group.idle().usual(peer);
        // Lost kernels make a rank seem less busy and more idle than it was, but leave its own time as it is.
        boolean busier = group.isLasting(group.busy(), peer)
                && (own > busy / 2 || (!anySlower && runsTheSameKernels(group, peer)));
        boolean idler = group.isLasting(group.idle(), peer) && (own > idle / 2 || group.workVaries());
        if (!busier && !idler && !group.isLasting(group.own(), peer)) {
            return Optional.empty();
        }
        return Optional.of(
                busy > idle && (busier || !idler) ? group.busy() : group.workVaries() ? group.idle() : group.own());
    }

    private static boolean runsTheSameKernels(PeerGroup group, int peer) {
        double count = group.times().kernelsPerStep(group.rank(peer));
        return group.normalRanks(peer).stream()
                .allMatch(rank ->
                        Math.abs(group.times().kernelsPerStep(rank) - count) <= Thresholds.SAME_KERNEL_COUNT * count);
    }

    /** The least and the usual time that some peers wait in a step. */
    private record Lateness(double least, double usual) {
        Lateness(PeerGroup group) {
            this(Samples.of(group.size(), peer -> group.times().mean(Measure.WAITING, group.rank(peer))));
        }

        private Lateness(double[] waits) {
            this(Samples.quantile(waits, 0), Samples.median(waits));
        }

        /** A graph that takes longer may hold a collective. It is the rank's own work only if the others then wait for it. */
        boolean mayWaitInGraphs(Slowdown one) {
            StepTimes times = one.group().times();
            return times.job().rank(one.rank()).hiddenGraphs() > 0
                    && one.why().cause() == Cause.KERNELS
                    && times.mean(Measure.WAITING, one.rank()) >= usual - one.delay() / 2;
        }

        /** A late rank waits about as little as any peer, or clearly less than most. */
        boolean isLate(Slowdown one) {
            double waits = one.group().times().mean(Measure.WAITING, one.rank());
            return waits < least + one.delay() / 2 || waits < usual - one.delay() / 2;
        }
    }
}
