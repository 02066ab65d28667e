package dev.rankscope.collectives.detect;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Evening;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.data.Compute;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds ranks that wait for data in turn, so that nearly every step waits for one of them. No single rank is at fault. */
final class InputImbalanceDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        if (!times.hasCompute() || times.hasStandIns()) {
            return Outcome.CLEAR;
        }
        List<PeerGroup> waiting = new ArrayList<>();
        double delay = 0;
        for (PeerGroup group : evidence.peers()) {
            double lost = Collections.disjoint(group.ranks(), earlier.culprits()) ? usualLoss(group) : 0;
            if (lost > Thresholds.DATA_IMBALANCE * times.stepTime()) {
                waiting.add(group);
                delay = Math.max(delay, lost);
            }
        }
        List<Integer> ranks =
                waiting.stream().flatMap(group -> group.ranks().stream()).toList();
        return waiting.isEmpty()
                ? Outcome.CLEAR
                : Outcome.found(new Suspect(
                                FindingKind.DATA_IMBALANCE,
                                new Observation.VaryingInput(delay),
                                evidence.job().global(ranks),
                                Suspect.allSteps(times),
                                Confidence.CONFIRMED,
                                Optional.of(Intervention.of(Lists.transform(
                                        waiting,
                                        group -> times.hasKernels()
                                                ? Evening.idleTime(group)
                                                : Evening.work(group, Set.of())))),
                                delay,
                                ImmutableSet.of()))
                        .accountingFor(ranks);
    }

    /** Returns how long the most idle peer of a usual step waits for data beyond the mean; 0 unless that peer changes. */
    private static double usualLoss(PeerGroup group) {
        StepTimes times = group.times();
        Measure idle = times.hasKernels() ? Measure.IDLE : Measure.OWN;
        if (group.size() < 2 || !(times.completeSteps() >= Thresholds.FEWEST_RECURRENCES)) {
            return 0;
        }
        List<ImmutableLongArray> loading = group.ranks().stream()
                .map(rank -> times.job()
                        .rank(rank)
                        .compute()
                        .host()
                        .byStep(
                                Compute::isDataLoading,
                                times.timeline(rank).windows().size()))
                .toList();
        Multiset<Integer> laggards = HashMultiset.create();
        double[] lost = Samples.of(times.steps(), step -> {
            double[] idled = Samples.of(group.size(), peer -> times.at(idle, group.rank(peer), step));
            int last = Doubles.indexOf(idled, Samples.quantile(idled, 1));
            if (last < 0) {
                return Double.NaN;
            }
            laggards.add(last);
            double[] loaded = Samples.of(
                    group.size(),
                    peer -> Double.isNaN(idled[peer])
                            ? Double.NaN
                            : (double) loading.get(peer).get(times.windowIndex(group.rank(peer), step)));
            return Math.min(idled[last] - Samples.mean(idled), loaded[last] - Samples.mean(loaded));
        });
        return laggards.elementSet().size() > 1 ? Samples.lowerMedian(lost) : 0;
    }
}
