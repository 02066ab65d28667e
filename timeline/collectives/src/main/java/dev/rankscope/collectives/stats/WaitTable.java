package dev.rankscope.collectives.stats;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.collectives.Waits;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How long each rank waited in matched collectives, in all and by step. */
public final class WaitTable {
    private static final int MOST_CELLS = 120_000;
    private static final int MOST_COLUMNS = 120;

    private record Row(int rank, long collectives, long total, Map<Integer, Long> byStep) {}

    private final List<Row> rows;
    private final long calls;

    /** {@code totals} has those of each loaded rank. */
    WaitTable(AlignedJob job, CallFilter filter, List<List<CallTotals>> totals) {
        calls = totals.stream()
                .flatMap(List::stream)
                .mapToLong(part -> part.count)
                .sum();
        rows = IntStream.range(0, totals.size())
                .mapToObj(rank -> row(job.rank(rank).rank(), totals.get(rank)))
                .filter(row -> filter.hasRank(row.rank))
                .toList();
    }

    private static Row row(int rank, List<CallTotals> totals) {
        Map<Integer, Long> byStep = new HashMap<>();
        long collectives = 0;
        long total = 0;
        for (CallTotals part : totals) {
            if (part.matched > 0) {
                collectives += part.matched;
                total += part.waiting;
                byStep.merge(part.step, part.waiting, Long::sum);
            }
        }
        return new Row(rank, collectives, total, byStep);
    }

    public String summary() {
        List<Row> measured = rows.stream()
                .filter(row -> row.collectives > 0)
                .sorted(Comparator.comparingLong(Row::total))
                .toList();
        if (measured.isEmpty()) {
            return "No collective could be matched across ranks.";
        }
        Row least = measured.get(0);
        Row most = measured.get(measured.size() - 1);
        long matched = rows.stream().mapToLong(row -> row.collectives).sum();
        String covered = matched == calls
                ? ""
                : ", in the " + matched + " of " + Text.count(calls, "call") + " that are matched collectives";
        return most.total == 0
                ? "No rank waits" + covered + "."
                : "Rank " + least.rank + " waits least (" + Text.duration(least.total) + ") and rank " + most.rank
                        + " most (" + Text.duration(most.total) + ")" + covered + ".";
    }

    @CanIgnoreReturnValue
    public Result.Builder addTo(Result.Builder result) {
        result.table(Table.of("rank_wait", "Waiting in matched collectives", rows)
                .column("rankId", Row::rank)
                .column("collectives", Row::collectives)
                .duration("waitNs", Row::total)
                .build());
        List<Integer> steps = rows.stream()
                .flatMap(row -> row.byStep.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        if (steps.isEmpty()) {
            return result;
        }
        int columns = Math.max(1, Math.min(MOST_COLUMNS, MOST_CELLS / rows.size()));
        List<List<Integer>> bins = Lists.partition(steps, (steps.size() + columns - 1) / columns);
        return result.chart(new Chart.HeatMap(
                new Chart.Labels(
                        "Waiting by rank and step",
                        "A pale row among dark ones is a rank that seldom waits: the others wait for it, or for a rank that it waited for.",
                        "step",
                        "rank"),
                "ms per step",
                bins.stream()
                        .map(bin -> bin.size() > 1
                                ? bin.get(0) + "-" + bin.get(bin.size() - 1)
                                : bin.get(0) < 0 ? "none" : bin.get(0).toString())
                        .collect(toImmutableList()),
                rows.stream()
                        .map(row -> new Chart.Series(
                                Integer.toString(row.rank),
                                ImmutableDoubleArray.copyOf(bins.stream().mapToDouble(bin -> meanMillis(row, bin)))))
                        .collect(toImmutableList())));
    }

    private static double meanMillis(Row row, List<Integer> steps) {
        return steps.stream()
                        .filter(row.byStep::containsKey)
                        .mapToLong(step -> row.byStep.getOrDefault(step, 0L))
                        .average()
                        .orElse(Double.NaN)
                / 1e6;
    }

    public ImmutableSortedMap<Integer, Waits.RankWait> byRank() {
        return rows.stream()
                .collect(ImmutableSortedMap.toImmutableSortedMap(
                        Comparator.naturalOrder(),
                        Row::rank,
                        row -> new Waits.RankWait(row.collectives, Duration.ofNanos(row.total))));
    }
}
