package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.measure.WorkShares;
import dev.rankscope.collectives.whatif.Evening;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds work that varies from rank to rank, as it does with sequence lengths. No machine is at fault. */
final class DataImbalanceDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        double least = Thresholds.DATA_IMBALANCE * (times.isEstimated() ? Thresholds.ESTIMATE_CAUTION : 1);
        List<PeerGroup> varying = evidence.peers().stream()
                .filter(group ->
                        variation(group) > least && !earlier.accountedFor().containsAll(group.ranks()))
                .toList();
        if (varying.isEmpty()
                || times.isObscured()
                || earlier.suspects().stream().anyMatch(suspect -> suspect.seen() instanceof Observation.VaryingWork)) {
            return Outcome.CLEAR;
        }
        double delay = varying.stream()
                .mapToDouble(DataImbalanceDetector::busiestOverMean)
                .max()
                .orElseThrow();
        return Outcome.found(new Suspect(
                FindingKind.DATA_IMBALANCE,
                new Observation.VaryingWork(
                        variation(varying.get(0)),
                        delay,
                        evidence.job()
                                .global(varying.stream()
                                        .filter(DataImbalanceDetector::hasSizes)
                                        .flatMap(group -> group.alwaysBusier().stream())
                                        .toList()),
                        varying.get(0).shares().map(WorkShares::elasticity).orElse(1.0)),
                evidence.job()
                        .global(varying.stream()
                                .flatMap(group -> group.ranks().stream())
                                .toList()),
                Suspect.allSteps(times),
                // Kernels that take longer may be slower too. Only sizes show that there was more work.
                Suspect.confirmedIf(varying.stream().allMatch(DataImbalanceDetector::hasSizes)),
                Optional.of(Intervention.of(evidence.peers().stream()
                        .flatMap(group -> Stream.of(
                                hasSizes(group) ? Evening.shares(group) : Intervention.NONE,
                                Evening.work(group, earlier.culprits())))
                        .toList())),
                delay,
                ImmutableSet.of()));
    }

    private static boolean hasSizes(PeerGroup group) {
        return group.shares().isPresent() && !group.isRouted();
    }

    /** Returns the deviation of a peer's work in a step, as a share of it: what sizes explain and what they do not. */
    private static double variation(PeerGroup group) {
        StepTimes times = group.times();
        double explained = !hasSizes(group)
                ? 0
                : Samples.mean(Samples.of(group.size() * times.steps(), i -> {
                    int peer = i % group.size();
                    int step = i / group.size();
                    return Math.pow(
                            times.at(times.work(), group.rank(peer), step) - group.at(times.work(), peer, step), 2);
                }));
        return Math.hypot(
                        Math.sqrt(explained),
                        group.workVaries() && isWork(group) ? group.busy().noise() : 0)
                / group.busy().level();
    }

    /** Returns how far the busiest peer is above the mean, in a mean step. */
    private static double busiestOverMean(PeerGroup group) {
        StepTimes times = group.times();
        return Samples.mean(Samples.of(times.steps(), step -> {
            double[] column = Samples.of(group.size(), peer -> times.at(times.work(), group.rank(peer), step));
            return Samples.quantile(column, 1) - Samples.mean(column);
        }));
    }

    /** On a CPU, own time that is mostly outside the operators varies with the host's load, and not with the data. */
    private static boolean isWork(PeerGroup group) {
        StepTimes times = group.times();
        return times.recorded() != StepTimes.Recorded.OPERATORS
                || times.mean(Measure.BUSY, group.rank(0)) > times.mean(Measure.OWN, group.rank(0)) / 2;
    }

    /** Reports ranks that seemed slow, and whose shapes show that they have more work. */
    static Outcome shownByShapes(Evidence evidence, List<Slowdown> busier) {
        List<Integer> ranks = Lists.transform(busier, Slowdown::rank);
        return busier.stream()
                .max(Comparator.comparingDouble(Slowdown::delay))
                .map(worst -> Outcome.found(new Suspect(
                                FindingKind.DATA_IMBALANCE,
                                new Observation.VaryingWork(
                                        worst.excess() / worst.group().busy().level(),
                                        worst.delay(),
                                        evidence.job().global(ranks),
                                        1),
                                evidence.job().global(ranks),
                                Suspect.allSteps(evidence.times()),
                                Confidence.CONFIRMED,
                                Optional.of(Intervention.of(
                                        Lists.transform(evidence.peers(), group -> Evening.work(group, Set.of())))),
                                worst.delay(),
                                ImmutableSet.copyOf(ranks)))
                        .accountingFor(ranks))
                .orElse(Outcome.CLEAR);
    }
}
