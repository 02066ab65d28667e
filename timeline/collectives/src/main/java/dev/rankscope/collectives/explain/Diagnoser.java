package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import dev.rankscope.collectives.Fault;
import dev.rankscope.collectives.RankTime;
import dev.rankscope.collectives.detect.Detector;
import dev.rankscope.collectives.detect.Doubt;
import dev.rankscope.collectives.detect.Outcome;
import dev.rankscope.collectives.detect.Suspect;
import dev.rankscope.collectives.measure.BaselineChanges;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Sensitivity;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Differences;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.StepRange;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the detectors, prices what they find, and folds their outcomes into a verdict. */
public final class Diagnoser {
    private Diagnoser() {}

    /** Everything that a diagnosis holds. */
    public record Conclusion(
            Result.Builder content,
            ImmutableList<Fault> faults,
            ImmutableSortedMap<Integer, RankTime> ranks,
            Optional<Duration> stepTime,
            Optional<Duration> jointSaving,
            OptionalDouble detectable) {}

    private record Priced(Fault fault, double weight) {}

    public static Conclusion diagnose(Workers workers, Evidence evidence) {
        Outcome outcome = Outcome.CLEAR;
        for (Detector detector : Detector.all()) {
            outcome = outcome.and(detector.detect(evidence, outcome));
        }
        // A regression is about another run, so no replay of this one prices it.
        ImmutableList<Suspect> suspects = outcome.suspects().stream()
                .filter(suspect -> suspect.kind() != FindingKind.REGRESSION)
                .sorted(Comparator.comparingDouble(suspect -> -suspect.delay()))
                .collect(toImmutableList());
        StepTimes times = evidence.times();
        Prices prices = new Prices(workers, times, suspects, outcome);
        List<List<WaitGraph.Edge>> spreads = WaitGraph.spreads(workers, evidence, suspects);
        ImmutableList<Fault> faults = Stream.concat(
                        outcome.suspects().stream()
                                .filter(suspect -> suspect.kind() == FindingKind.REGRESSION)
                                .map(suspect ->
                                        FindingText.of(times, suspect, List.of(), Optional.empty(), Optional.empty())),
                        costliestFirst(times, suspects, spreads, prices))
                .collect(toImmutableList());
        double stepTime = prices.stepTime().orElse(times.stepTime());
        Sensitivity sensitivity = Sensitivity.of(evidence);
        Optional<Doubt> doubt = outcome.doubts().stream().min(Comparator.comparing(Doubt::reason));
        Verdict verdict = hasProblems(faults, suspects, prices, stepTime)
                ? Verdict.PROBLEMS
                : doubt.isPresent() ? Verdict.INCONCLUSIVE : Verdict.HEALTHY;
        String summary = switch (verdict) {
            case PROBLEMS -> VerdictText.problems(evidence, faults, suspects.size(), prices.joint(), stepTime);
            case INCONCLUSIVE -> VerdictText.cannotTell(evidence, doubt.orElseThrow());
            case HEALTHY -> VerdictText.healthy(evidence, !faults.isEmpty(), sensitivity.detectable());
        };
        Result.Builder result = evidence.job()
                .result(summary
                        + (verdict == Verdict.INCONCLUSIVE ? "" : VerdictText.oneStep(evidence))
                        + (faults.stream().anyMatch(Fault::isCulprit) ? "" : VerdictText.idleDevices(evidence))
                        + VerdictText.baseline(evidence))
                .verdict(verdict)
                .findings(Lists.transform(faults, Fault::finding))
                .warnings(VerdictText.warnings(evidence, prices));
        RankBreakdown breakdown = new RankBreakdown(evidence);
        illustrate(result, evidence, breakdown, suspects);
        if (verdict == Verdict.PROBLEMS) {
            WaitChart.addTo(result, evidence.job(), suspects, spreads);
        }
        return new Conclusion(
                result,
                faults,
                breakdown.byRank(),
                RankBreakdown.duration(stepTime),
                prices.joint(),
                sensitivity.unjudged().isEmpty()
                        ? OptionalDouble.of(sensitivity.detectable())
                        : OptionalDouble.empty());
    }

    private static void illustrate(
            Result.Builder result, Evidence evidence, RankBreakdown breakdown, List<Suspect> suspects) {
        result.terms(DiagnosisTerms.ALL);
        if (!evidence.range().equals(StepRange.ALL)) {
            result.fact("Judged", evidence.range().toString());
        }
        breakdown.addTo(result);
        evidence.changes()
                .ifPresent(changes -> result.section(
                                "Changes since the baseline",
                                "The chart shows each rank. The table is about a typical rank, so it shows what all share, and not what is wrong with a single one.",
                                FindingKind.REGRESSION,
                                FindingKind.SLOW_RANK,
                                FindingKind.SLOW_HOST)
                        .chart(ExcessCharts.sinceBaseline(evidence.times(), changes.baseline()))
                        .table(table(changes))
                        .fact("Baseline", changes.baseline().job().source())
                        .inputs(changes.baseline().job().inputs()));
        ExcessCharts.addTo(result, evidence, breakdown.byRank().values());
        List<Suspect> culprits = suspects.stream().filter(Suspect::isCulprit).toList();
        if (!culprits.isEmpty()) {
            StepBesidePeer.addTo(
                    result,
                    evidence,
                    culprits.get(0),
                    culprits.stream().flatMap(each -> each.sources().stream()).collect(toImmutableSet()));
        }
    }

    private static Stream<Fault> costliestFirst(
            StepTimes times, List<Suspect> suspects, List<List<WaitGraph.Edge>> spreads, Prices prices) {
        return IntStream.range(0, suspects.size())
                .mapToObj(i -> {
                    Suspect suspect = suspects.get(i);
                    Optional<Duration> saved = prices.alone(i);
                    double least =
                            suspect.isCulprit() || saved.isEmpty() ? Thresholds.EQUAL_CULPRITS * suspect.delay() : 0;
                    return new Priced(
                            FindingText.of(
                                    times,
                                    suspect,
                                    spreads.get(i),
                                    saved,
                                    prices.joint().filter(joint -> suspects.size() > 1)),
                            Math.max(saved.map(Duration::toNanos).orElse(0L).doubleValue(), least));
                })
                .sorted(Comparator.comparingDouble(priced -> -priced.weight))
                .map(Priced::fault);
    }

    private static boolean hasProblems(List<Fault> faults, List<Suspect> suspects, Prices prices, double stepTime) {
        return faults.stream().anyMatch(fault -> fault.kind() != FindingKind.STALL)
                || (!suspects.isEmpty()
                        && prices.joint()
                                        .map(saved -> (double) saved.toNanos())
                                        .orElse(suspects.get(0).delay())
                                > Thresholds.COSTLY_STALLS * stepTime);
    }

    private static Table table(BaselineChanges changes) {
        return Differences.columns(
                        Table.of(
                                        "baseline_changes",
                                        "Changes since the baseline, per step on a typical rank",
                                        changes.changes())
                                .column(
                                        DiagnosisHeadings.KIND,
                                        change -> change.name().sort())
                                .column(
                                        DiagnosisHeadings.NAME,
                                        change -> change.name().name()),
                        "baseline",
                        "current")
                .build();
    }
}
