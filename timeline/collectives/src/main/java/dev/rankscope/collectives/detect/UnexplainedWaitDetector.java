package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableSet;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Evening;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.collectives.whatif.Savings;
import dev.rankscope.core.FindingKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The last check before a run is called healthy: a replay with all peers evened out must gain little. It catches what no
 * other detector has a name for.
 */
final class UnexplainedWaitDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        if (earlier.suspects().stream().anyMatch(suspect -> suspect.kind() != FindingKind.STALL)
                || times.isEstimated()
                || !(waiting(times) > Thresholds.UNEVEN * times.stepTime())) {
            return Outcome.CLEAR;
        }
        Intervention stalls = Intervention.of(earlier.suspects().stream()
                .flatMap(suspect -> suspect.fix().stream())
                .toList());
        Intervention work = Intervention.of(evidence.peers().stream()
                .flatMap(group -> Stream.of(Evening.shares(group), Evening.work(group, Set.of())))
                .toList());
        Intervention all = Intervention.of(
                Stream.concat(Stream.of(work), evidence.peers().stream().map(Evening::idleTime))
                        .toList());
        Savings replay = new Savings(evidence.workers(), times, List.of(Intervention.NONE, stalls, work, all), true);
        if (replay.flaw().isPresent()) {
            return Outcome.cannotTell(Doubt.of(Doubt.Reason.NO_REPLAY));
        }
        double gain = replay.of(3) - replay.of(1);
        double share = gain / replay.stepTime();
        if (share <= Thresholds.UNEVEN) {
            return Outcome.CLEAR;
        }
        if (share <= (times.hasKernels() ? Thresholds.UNEXPLAINED : Thresholds.UNEXPLAINED_ON_HOST)) {
            return Outcome.cannotTell(Doubt.of(Doubt.Reason.UNEVEN, share));
        }
        boolean inWork = times.hasKernels() && replay.of(2) > replay.of(3) / 2;
        return Outcome.found(new Suspect(
                inWork ? FindingKind.DATA_IMBALANCE : FindingKind.UNEXPLAINED_WAIT,
                new Observation.Uneven(share, inWork),
                evidence.job().global(IntStream.range(0, times.ranks()).boxed().toList()),
                Suspect.allSteps(times),
                Confidence.LIKELY,
                Optional.of(all),
                gain,
                ImmutableSet.of()));
    }

    /** Returns how long the rank that waits most does so in a step, which no evening out can save more than. */
    private static double waiting(StepTimes times) {
        return Samples.quantile(
                Samples.of(
                        times.ranks(),
                        rank -> Math.min(
                                times.mean(Measure.WAITING, rank),
                                times.mean(Measure.LENGTH, rank) - times.mean(Measure.OWN, rank))),
                1);
    }
}
