package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.collectives.RankTime;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.stats.StepBins;
import dev.rankscope.core.Chart;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Unit;
import dev.rankscope.core.data.RankData;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Pictures of how far each rank's own time lies above its peers': where in the job, and when. */
final class ExcessCharts {
    /** Share of a step that gets the darkest colour. Healthy ranks differ by a tenth of it, and so stay pale. */
    private static final double FULL_SCALE = 0.25;

    private ExcessCharts() {}

    static void addTo(Result.Builder result, Evidence evidence, Collection<RankTime> ranks) {
        if (ranks.size() < 2) {
            return;
        }
        boolean compared = ranks.stream().anyMatch(rank -> rank.excess().isPresent());
        double fullScale = FULL_SCALE * evidence.times().stepTime();
        result.section(
                        "Where and when ranks are slow",
                        compared
                                ? "The darker a cell, the more own time that rank takes beyond a normal peer."
                                : "No rank has a peer with the same work, so the map shows only where the ranks run.",
                        FindingKind.SLOW_RANK,
                        FindingKind.SLOW_HOST,
                        FindingKind.STALL,
                        FindingKind.DATA_IMBALANCE)
                .chart(new Chart.RankMap(
                        new Chart.Labels("Ranks by host and by stage", "", "", "above peers, per step"),
                        Unit.NANOSECONDS,
                        fullScale,
                        ranks.stream()
                                .map(rank -> new Chart.Place(
                                        rank.rank(),
                                        rank.host(),
                                        rank.stage(),
                                        rank.excess()
                                                .map(time -> (double) time.toNanos())
                                                .orElse(Double.NaN)))
                                .collect(toImmutableList())));
        if (compared && evidence.times().completeSteps() > 1) {
            result.chart(bySteps(evidence, fullScale));
        }
    }

    private static Chart bySteps(Evidence evidence, double fullScale) {
        StepTimes times = evidence.times();
        List<List<Integer>> bins =
                StepBins.of(IntStream.range(0, times.steps()).boxed().toList(), times.ranks());
        Map<Integer, ImmutableDoubleArray> rows = new TreeMap<>();
        for (PeerGroup group : evidence.peers()) {
            for (int peer = 0; peer < group.size() && group.size() > 1; peer++) {
                double[] excess = group.own().bySteps(peer);
                rows.put(
                        times.job().rank(group.rank(peer)).rank(),
                        ImmutableDoubleArray.copyOf(Samples.of(bins.size(), bin -> {
                            int first = bins.get(bin).get(0);
                            return Samples.mean(Arrays.copyOfRange(
                                    excess, first, first + bins.get(bin).size()));
                        })));
            }
        }
        return new Chart.HeatMap(
                new Chart.Labels(
                        "Own time above peers, by step",
                        "A lasting slowdown shows as a dark row. Single dark cells are passing delays, which count only where a finding names them.",
                        "step",
                        "rank"),
                Unit.NANOSECONDS,
                fullScale,
                bins.stream()
                        .map(bin -> StepBins.name(Lists.transform(bin, times::number)))
                        .collect(toImmutableList()),
                ImmutableList.copyOf(rows.keySet()),
                ImmutableList.copyOf(rows.values()));
    }

    static Chart sinceBaseline(StepTimes times, StepTimes baseline) {
        Map<Integer, Double> before = new HashMap<>();
        IntStream.range(0, baseline.ranks())
                .forEach(rank -> before.put(baseline.job().rank(rank).rank(), baseline.mean(Measure.OWN, rank)));
        ImmutableList<Integer> ranks =
                times.job().ranks().stream().map(RankData::rank).collect(toImmutableList());
        return new Chart.RankBars(
                new Chart.Labels(
                        "Own time above the baseline, by rank",
                        "Each rank is compared with itself in the good run.",
                        "rank",
                        "time per step"),
                Unit.NANOSECONDS,
                ranks,
                ImmutableList.of(new Chart.Series(
                        "above the baseline",
                        ImmutableDoubleArray.copyOf(Samples.of(
                                ranks.size(),
                                rank -> times.mean(Measure.OWN, rank)
                                        - before.getOrDefault(ranks.get(rank), Double.NaN))))));
    }
}
