package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.job.Topology;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Finds pipeline stages that have more work than a usual one. No machine is at fault. */
final class StageImbalanceDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        List<PeerGroup> stages = evidence.stages();
        double[] usual = Samples.of(
                times.steps(),
                step -> Samples.lowerMedian(Samples.of(
                        stages.size(), stage -> stages.get(stage).busy().normal(step))));
        Function<PeerGroup, double[]> shares =
                stage -> Samples.of(usual.length, step -> stage.busy().normal(step) / usual[step] - 1);
        ToDoubleFunction<PeerGroup> excess = stage -> Samples.median(shares.apply(stage));
        List<PeerGroup> heavy = stages.stream()
                .filter(stage -> !earlier.culprits().containsAll(stage.ranks()))
                .filter(stage -> excess.applyAsDouble(stage) > Topology.HEAVY_STAGE
                        && Samples.quantile(shares.apply(stage), Thresholds.MOST_STEPS) > Topology.HEAVY_STAGE / 2)
                .toList();
        if (heavy.isEmpty()) {
            return Outcome.CLEAR;
        }
        double[] work =
                stages.stream().mapToDouble(stage -> stage.busy().level()).toArray();
        double even = Samples.mean(work);
        Intervention fix = Intervention.of(Lists.transform(
                stages,
                stage -> Intervention.scaleWork(
                        times, stage.ranks(), even / stage.busy().level())));
        PeerGroup worst = Collections.max(heavy, Comparator.comparingDouble(excess));

        ImmutableSet<Integer> positions =
                heavy.stream().flatMap(stage -> stage.ranks().stream()).collect(toImmutableSet());
        return Outcome.found(new Suspect(
                FindingKind.STAGE_IMBALANCE,
                new Observation.HeavyStages(
                        heavy.stream().map(PeerGroup::stage).distinct().collect(toImmutableList()),
                        excess.applyAsDouble(worst),
                        ImmutableDoubleArray.copyOf(work),
                        evidence.isLone(worst) && evidence.changes().isEmpty()),
                evidence.job().global(positions),
                Suspect.stepsWhere(times, step -> !Double.isNaN(usual[step])),
                Suspect.confirmedIf(times.hasCompute() && !evidence.isLone(worst)),
                Optional.of(fix),
                worst.busy().level() - even,
                positions));
    }
}
