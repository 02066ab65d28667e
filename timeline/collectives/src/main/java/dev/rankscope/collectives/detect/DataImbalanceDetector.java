package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableSet;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import java.util.List;
import java.util.Optional;

/** Finds work that varies from rank to rank, so that the slowest rank changes. No machine is at fault. */
final class DataImbalanceDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        List<PeerGroup> varying = evidence.peers().stream()
                .filter(group -> group.workVaries()
                        && group.busy().noise()
                                > Thresholds.DATA_IMBALANCE * group.busy().level())
                .toList();
        if (varying.isEmpty()) {
            return Outcome.CLEAR;
        }
        Intervention.Builder fix = Intervention.builder();
        double delay = 0;
        for (PeerGroup group : evidence.peers()) {
            delay = group.size() > 1 ? Math.max(delay, evenOut(group, fix)) : delay;
        }
        return Outcome.found(new Suspect(
                FindingKind.DATA_IMBALANCE,
                new Observation.VaryingWork(
                        varying.get(0).busy().noise() / varying.get(0).busy().level(), delay),
                evidence.job()
                        .global(varying.stream()
                                .flatMap(group -> group.ranks().stream())
                                .toList()),
                Suspect.allSteps(times),
                Suspect.confirmedIf(times.hasCompute()),
                Optional.of(fix.build()),
                delay,
                ImmutableSet.of()));
    }

    /** Gives each peer the mean work of each step, and returns how far the busiest is above that in a mean step. */
    private static double evenOut(PeerGroup group, Intervention.Builder fix) {
        StepTimes times = group.times();
        Measure work = times.hasKernels() ? Measure.BUSY : Measure.OWN;
        double lost = 0;
        for (int step = 0; step < times.steps(); step++) {
            int at = step;
            double[] column = Samples.of(group.size(), peer -> times.at(work, group.rank(peer), at));
            double mean = Samples.mean(column);
            lost += Double.isNaN(mean) ? 0 : Samples.quantile(column, 1) - mean;
            for (int peer = 0; peer < column.length; peer++) {
                fix.scale(group.rank(peer), step, mean / column[peer], times.hasKernels() ? 1 : mean / column[peer]);
            }
        }
        return lost / times.steps();
    }
}
