package dev.rankscope.collectives.stats;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.collectives.Waits;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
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
        result.table(Table.of("rank_wait", "Early arrival at collectives, by rank", rows)
                .column(Heading.RANK, Row::rank)
                .column(CallHeadings.COLLECTIVES, Row::collectives)
                .column(CallHeadings.EARLY, Row::total)
                .build());
        List<Integer> steps = rows.stream()
                .flatMap(row -> row.byStep.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        if (steps.isEmpty()) {
            return result;
        }
        List<List<Integer>> bins = StepBins.of(steps, rows.size());
        return result.chart(new Chart.HeatMap(
                new Chart.Labels(
                        "Early arrival at collectives, by rank and step",
                        "Each cell sums how long before the last member a rank reached its collectives in one step. Sends and receives are not counted. Some rank is always last, so a pale row alone is no fault.",
                        "step",
                        "rank"),
                Unit.NANOSECONDS,
                0,
                bins.stream().map(StepBins::name).collect(toImmutableList()),
                rows.stream().map(Row::rank).collect(toImmutableList()),
                rows.stream()
                        .map(row -> ImmutableDoubleArray.copyOf(bins.stream().mapToDouble(bin -> mean(row, bin))))
                        .collect(toImmutableList())));
    }

    private static double mean(Row row, List<Integer> steps) {
        return steps.stream()
                .filter(row.byStep::containsKey)
                .mapToLong(step -> row.byStep.getOrDefault(step, 0L))
                .average()
                .orElse(Double.NaN);
    }

    public ImmutableSortedMap<Integer, Waits.RankWait> byRank() {
        return rows.stream()
                .collect(ImmutableSortedMap.toImmutableSortedMap(
                        Comparator.naturalOrder(),
                        Row::rank,
                        row -> new Waits.RankWait(row.collectives, Duration.ofNanos(row.total))));
    }
}
