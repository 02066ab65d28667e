package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.primitives.ImmutableIntArray;
import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Sensitivity;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the ranks that are slower than their peers, for good or again and again, and the hosts that are full of them. */
final class SlowRankDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        List<Slowdown> lasting = evidence.peers().stream()
                .flatMap(group -> lasting(group).stream())
                .toList();
        Predicate<Slowdown> idles =
                one -> evidence.times().hasKernels() && one.why().cause() != Cause.KERNELS;
        List<Slowdown> slow =
                new ArrayList<>(lasting.stream().filter(idles.negate()).toList());
        double inherited = slow.stream().mapToDouble(Slowdown::excess).max().orElse(0);
        Set<PeerGroup> atBarrier = new LinkedHashSet<>();
        // A device may also idle at a barrier that the profiler missed: then it is not late, or a culprit explains it.
        for (Slowdown one : lasting.stream().filter(idles).toList()) {
            if (isLate(one)
                    && (one.why().confidence() == Confidence.CONFIRMED
                            || one.excess() > Thresholds.IDLE_OVER_INHERITED * inherited)) {
                slow.add(one);
            } else {
                atBarrier.add(one.group());
            }
        }
        Intervention waits = unrecordedWaits(evidence.times(), atBarrier, ranksOf(slow));
        Set<Integer> settled = ranksOf(lasting);
        evidence.peers().forEach(group -> slow.addAll(recurring(group, settled)));
        return new Outcome(
                byHost(evidence.job(), slow),
                ImmutableList.copyOf(doubt(evidence).stream().toList()),
                waits,
                Sets.union(settled, ranksOf(slow)).immutableCopy(),
                Intervention.NONE);
    }

    private static ImmutableSet<Integer> ranksOf(List<Slowdown> slow) {
        return slow.stream().map(Slowdown::rank).collect(toImmutableSet());
    }

    private static List<Slowdown> lasting(PeerGroup group) {
        List<Slowdown> found = new ArrayList<>();
        for (int peer = 0; peer < group.size(); peer++) {
            // Lost kernels make one rank seem less busy; its peers' own time shows that they are not slower.
            boolean busier = group.isLasting(group.busy(), peer)
                    && group.own().usual(peer) > group.busy().usual(peer) / 2;
            if (busier || group.isLasting(group.own(), peer)) {
                boolean inKernels = group.times().hasKernels()
                        && (busier || group.busy().usual(peer) > group.own().usual(peer) / 2);
                double[] excess = (inKernels ? group.busy() : group.own()).bySteps(peer);
                double bar = Math.min(Thresholds.AFFECTED_STEP * Samples.mean(excess), group.floor());
                BitSet steps = new BitSet();
                IntStream.range(0, excess.length)
                        .filter(step -> excess[step] > bar)
                        .forEach(steps::set);
                found.add(Slowdown.of(group, peer, steps, inKernels));
            }
        }
        return found;
    }

    /** A late rank waits about as little as any peer, or clearly less than most. */
    private static boolean isLate(Slowdown one) {
        double[] waits = Samples.of(
                one.group().size(),
                peer -> one.group().times().mean(Measure.WAITING, one.group().rank(peer)));
        return waits[one.peer()] < Samples.quantile(waits, 0) + one.delay() / 2
                || waits[one.peer()] < Samples.median(waits) - one.delay() / 2;
    }

    /** Every rank of such a group may stand at the barrier, so their idle time is cut to what is usual in the whole job. */
    private static Intervention unrecordedWaits(StepTimes times, Set<PeerGroup> groups, Set<Integer> culprits) {
        Intervention.Builder waits = Intervention.builder();
        for (PeerGroup group : groups) {
            double usual = Samples.quantile(
                    Samples.of(times.ranks(), rank -> times.mean(Measure.OWN, rank) - times.mean(Measure.BUSY, rank)),
                    Thresholds.REFERENCE_QUANTILE);
            for (int rank : group.ranks()) {
                for (int step = 0; step < times.steps() && !culprits.contains(rank); step++) {
                    waits.scale(
                            rank,
                            step,
                            1,
                            Math.min(
                                    1,
                                    usual / (times.at(Measure.OWN, rank, step) - times.at(Measure.BUSY, rank, step))));
                }
            }
        }
        return waits.build();
    }

    private static List<Slowdown> recurring(PeerGroup group, Set<Integer> settled) {
        if (group.workVaries()) {
            return List.of();
        }
        Map<Integer, List<OddStep>> byPeer = OddStep.byPeer(group, settled);
        double[] sizes = Samples.sorted(byPeer.values().stream()
                .flatMap(List::stream)
                .mapToDouble(OddStep::excess)
                .toArray());
        List<Slowdown> found = new ArrayList<>();
        byPeer.forEach((peer, mine) -> {
            boolean singledOut = isSingledOut(group, mine, sizes);
            List<OddStep> counted = singledOut || mine.size() < Thresholds.RECURRING_SLOW_STEPS
                    ? mine
                    : mine.stream()
                            .filter(odd -> group.isSlowThroughout(peer, odd.step()))
                            .toList();
            if (singledOut || counted.size() >= Thresholds.RECURRING_SLOW_STEPS) {
                BitSet steps = new BitSet();
                counted.forEach(odd -> steps.set(odd.step()));
                found.add(Slowdown.of(group, peer, steps, OddStep.inKernels(mine)));
            }
        });
        return found;
    }

    /** Pauses strike anyone; they are one rank's fault only if chance would hardly put so many of that size there. */
    private static boolean isSingledOut(PeerGroup group, List<OddStep> mine, double[] allSizes) {
        double half = Samples.median(mine.stream().mapToDouble(OddStep::excess).toArray()) / 2;
        int alike = allSizes.length - 1 - Order.floor(allSizes.length, i -> (long) allSizes[i], (long) half);
        int hits = (int) mine.stream().filter(odd -> odd.excess() > half).count();
        return hits >= Thresholds.RECURRING_PAUSES
                && group.times().ranks() * Samples.binomialTail(hits, alike, 1.0 / group.size())
                        < Thresholds.FALSE_ALARM;
    }

    private static ImmutableList<Suspect> byHost(AlignedJob job, List<Slowdown> slow) {
        Topology topology = job.topology();
        int[] sizes = new int[topology.hosts()];
        IntStream.range(0, job.size()).forEach(rank -> sizes[topology.host(rank)]++);
        Map<Integer, List<Slowdown>> byHost = new LinkedHashMap<>();
        ImmutableList.sortedCopyOf(Comparator.comparingInt(Slowdown::rank), slow)
                .forEach(one -> byHost.computeIfAbsent(topology.host(one.rank()), host -> new ArrayList<>())
                        .add(one));
        ImmutableList.Builder<Suspect> suspects = ImmutableList.builder();
        byHost.forEach((host, here) -> {
            boolean known = job.rank(here.get(0).rank()).origin().hostId().isPresent();
            if (known && topology.hosts() > 1 && here.size() > 1 && 2 * here.size() > sizes[host]) {
                suspects.add(suspect(job, here));
            } else {
                here.forEach(one -> suspects.add(suspect(job, List.of(one))));
            }
        });
        return suspects.build();
    }

    private static Suspect suspect(AlignedJob job, List<Slowdown> together) {
        Slowdown worst = Collections.max(together, Comparator.comparingDouble(Slowdown::delay));
        return new Suspect(
                together.size() > 1 ? FindingKind.SLOW_HOST : FindingKind.SLOW_RANK,
                new Observation.SlowRank(
                        worst.rank(),
                        worst.why(),
                        worst.excess(),
                        worst.excess() / Math.max(1, worst.group().own().level()),
                        Samples.count(worst.group().times().row(Measure.OWN, worst.rank()))),
                job.global(ranksOf(together)),
                ImmutableIntArray.copyOf(worst.steps().stream()),
                worst.why().confidence(),
                Optional.of(Intervention.of(Lists.transform(together, Slowdown::fix))),
                worst.delay(),
                ranksOf(together));
    }

    private static Optional<Doubt> doubt(Evidence evidence) {
        Sensitivity sensitivity = Sensitivity.of(evidence);
        if (evidence.job().size() < 2) {
            return Optional.of(Doubt.of(Doubt.Reason.ONE_RANK));
        } else if (evidence.job().ranks().stream().allMatch(rank -> rank.calls().size() == 0)) {
            return Optional.of(Doubt.of(Doubt.Reason.NO_CALLS));
        } else if (evidence.times().steps() < 2) {
            return Optional.of(
                    Doubt.of(Doubt.Reason.TOO_FEW_STEPS, evidence.times().steps()));
        } else if (!sensitivity.unjudged().isEmpty()) {
            return Optional.of(Doubt.of(Doubt.Reason.NO_PEER, evidence.job().global(sensitivity.unjudged())));
        }
        return Optional.of(Doubt.of(Doubt.Reason.TOO_NOISY, sensitivity.detectable()))
                .filter(doubt -> doubt.amount() > Thresholds.BLIND);
    }
}
