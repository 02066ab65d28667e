package dev.rankscope.collectives.detect;

import com.google.common.collect.Lists;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.BaselineChanges;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.collectives.whatif.Mending;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Judges pipeline stages as wholes, since their ranks may have no peer or share one fault. Stages have different work, but
 * should be equally idle; and each should have changed as little as the others since a baseline.
 */
final class LoneStageDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        List<PeerGroup> stages = evidence.stages();
        StepTimes times = evidence.times();
        double usualIdle = Samples.lowerMedian(
                stages.stream().mapToDouble(stage -> stage.idle().level()).toArray());
        double usualChange = Samples.lowerMedian(
                stages.stream().mapToDouble(stage -> change(evidence, stage)).toArray());
        List<Slowdown> slow = new ArrayList<>();
        List<Integer> unexplained = new ArrayList<>();
        for (PeerGroup stage : stages) {
            double idler = stage.idle().level() - usualIdle;
            double slower = change(evidence, stage) / usualChange;
            if (slower - 1 > Math.max(evidence.minimumShare(), Thresholds.STAGE_CHANGE)) {
                slow.addAll(slowerThanBefore(evidence, stage, slower));
            } else if (times.hasKernels()
                    && idler > Thresholds.IDLE_STAGE * stage.own().level()) {
                List<Slowdown> idling = idling(stages, stage, idler);
                boolean blamed = evidence.isLone(stage)
                        || idling.stream().allMatch(one -> one.why().confidence() == Confidence.CONFIRMED);
                slow.addAll(blamed ? idling : List.of());
                unexplained.addAll(blamed ? List.of() : stage.ranks());
            }
        }
        slow.removeIf(one -> earlier.accountedFor().contains(one.rank()));
        return Outcome.found(Slowdown.byHost(evidence.job(), slow))
                .accountingFor(Lists.transform(slow, Slowdown::rank))
                .and(
                        unexplained.isEmpty()
                                ? Outcome.CLEAR
                                : Outcome.cannotTell(Doubt.of(
                                        Doubt.Reason.UNRECORDED_WAIT,
                                        evidence.job().global(unexplained))));
    }

    /** Returns a stage's work over the same ranks' in the baseline; NaN without one of the same job. */
    private static double change(Evidence evidence, PeerGroup stage) {
        return evidence.changes()
                .filter(BaselineChanges::hasSameRanks)
                .map(changes -> stage.busy().level()
                        / Samples.median(stage.ranks().stream()
                                .mapToDouble(rank -> Samples.trimmedMean(
                                        changes.baseline().row(evidence.times().work(), rank), Thresholds.STEP_TRIM))
                                .toArray()))
                .orElse(Double.NaN);
    }

    /** Replicas on other machines that all got slower have got more work, which is no machine's fault. */
    private static List<Slowdown> slowerThanBefore(Evidence evidence, PeerGroup stage, double factor) {
        StepTimes times = evidence.times();
        StepTimes baseline = evidence.changes().orElseThrow().baseline();
        double excess = stage.busy().level() * (1 - 1 / factor);
        return IntStream.range(0, evidence.isLone(stage) ? stage.size() : 0)
                .mapToObj(peer -> new Slowdown(
                        stage,
                        peer,
                        complete(stage, peer),
                        excess,
                        Attribution.against(
                                baseline,
                                List.of(stage.rank(peer)),
                                times,
                                stage.rank(peer),
                                step -> true,
                                excess,
                                times.hasKernels()),
                        Intervention.scaleWork(times, List.of(stage.rank(peer)), 1 / factor),
                        Observation.Reference.BASELINE))
                .toList();
    }

    private static List<Slowdown> idling(List<PeerGroup> stages, PeerGroup stage, double excess) {
        List<Integer> others = stages.stream()
                .filter(other -> other != stage)
                .sorted(Comparator.comparingDouble(other -> other.idle().level()))
                .limit(Math.min(Thresholds.NORMAL_PEERS, stages.size() / 2))
                .map(other -> other.rank(0))
                .toList();
        return IntStream.range(0, stage.size())
                .mapToObj(peer -> new Slowdown(
                        stage,
                        peer,
                        complete(stage, peer),
                        excess,
                        Attribution.against(
                                stage.times(), others, stage.times(), stage.rank(peer), step -> true, excess, false),
                        Mending.idleTime(stage, peer, stage.idle().level() - excess),
                        Observation.Reference.STAGES))
                .toList();
    }

    private static BitSet complete(PeerGroup stage, int peer) {
        BitSet steps = new BitSet();
        IntStream.range(0, stage.times().steps())
                .filter(step -> stage.times().has(stage.rank(peer), step))
                .forEach(steps::set);
        return steps;
    }
}
