package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import dev.rankscope.collectives.measure.BaselineChanges;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.data.RankData;
import java.util.Optional;

/** Finds steps that are slower than the baseline's, beyond their noise, by time that a typical rank spends itself or in transfers. */
final class RegressionDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        return evidence.changes().map(changes -> judge(evidence, changes)).orElse(Outcome.CLEAR);
    }

    private static Outcome judge(Evidence evidence, BaselineChanges changes) {
        if (!changes.isPossible()) {
            return Outcome.cannotTell(Doubt.of(Doubt.Reason.EMPTY_BASELINE));
        }
        StepTimes times = evidence.times();
        StepTimes baseline = changes.baseline();
        double slower = times.stepTime() - baseline.stepTime();
        double shared = changes.sharedGrowth();
        double bar =
                Math.max(evidence.minimumShare() * baseline.stepTime(), Thresholds.REGRESSION_SIGMAS * changes.error());
        double ownTime = Samples.median(Samples.of(baseline.ranks(), rank -> baseline.mean(Measure.OWN, rank)));
        if (!(slower > bar && shared > evidence.minimumShare() * ownTime)) {
            return Outcome.CLEAR;
        }
        return Outcome.found(new Suspect(
                FindingKind.REGRESSION,
                new Observation.Regression(
                        slower,
                        slower / baseline.stepTime(),
                        changes.changes().stream()
                                .filter(change -> !change.name().equals(BaselineChanges.OWN)
                                        && change.growth() > Thresholds.REGRESSION_GROWTH * shared)
                                .collect(toImmutableList())),
                ImmutableSortedSet.copyOf(Lists.transform(evidence.job().ranks(), RankData::rank)),
                Suspect.allSteps(times),
                Suspect.confirmedIf(times.hasCompute() && baseline.hasCompute()),
                Optional.empty(),
                slower,
                ImmutableSet.of()));
    }
}
