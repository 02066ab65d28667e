package dev.rankscope.collectives.stats;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Multimaps;
import dev.rankscope.collectives.Bandwidth;
import dev.rankscope.collectives.CallStats;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.StepIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sums the calls that pass a filter by type, rank, group or step. The calls are visited once for all of these. */
public final class CallTables {
    private final Workers workers;
    private final AlignedJob job;
    private final CallFilter filter;
    private final List<List<CallTotals>> totals;
    private final List<BandwidthTable.OfRank> messages;

    /**
     * Statistics by one key, with their table and a sentence on them.
     *
     * @param <K> the key
     */
    public record Sums<K>(ImmutableSortedMap<K, CallStats> stats, Table table, String summary) {}

    public CallTables(Workers workers, AlignedJob job, CallFilter filter) {
        this.workers = workers;
        this.job = job;
        this.filter = filter;
        messages = IntStream.range(0, job.size())
                .mapToObj(rank -> new BandwidthTable.OfRank(job, rank))
                .toList();
        totals = workers.map(job.size(), rank -> CallTotals.of(job, rank, filter, messages.get(rank)));
    }

    public ImmutableList<Bandwidth.Row> bandwidth() {
        return BandwidthTable.rows(job, messages);
    }

    public Sums<String> byType() {
        return by("type", CallHeadings.TYPE, part -> part.type);
    }

    public Sums<Integer> byRank() {
        return by("rank", Heading.RANK, part -> part.rank);
    }

    public Sums<String> byGroup() {
        return by("group", CallHeadings.GROUP, part -> part.group);
    }

    public Sums<Integer> byStep() {
        return by("step", Heading.STEP, part -> part.step);
    }

    /** It has no quartiles, which would take a pass over all calls for each rank and type. */
    public Table byTypeAndRank() {
        List<CallTotals> rows = workers
                .map(
                        totals.size(),
                        rank -> Multimaps.asMap(Multimaps.index(totals.get(rank), part -> part.type)).values().stream()
                                .map(CallTotals::merged)
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
        return Table.of("comm_by_type_and_rank", "Communication time by type and rank", rows)
                .column(Heading.RANK, row -> row.rank)
                .column(CallHeadings.TYPE, row -> row.type)
                .column(CallHeadings.CALLS, row -> row.count)
                .column(CallHeadings.TOTAL, row -> row.time)
                .column(CallHeadings.MATCHED, row -> row.matched)
                .column(CallHeadings.EARLY, row -> row.matched == 0 ? null : row.waiting)
                .column(CallHeadings.BANDWIDTH, row -> row.bytesPerSecond().orElse(Double.NaN) / 1e9)
                .column(
                        CallHeadings.BUS_BANDWIDTH,
                        row -> row.busBytesPerSecond().orElse(Double.NaN) / 1e9)
                .largestFirst("sumNs")
                .build();
    }

    public WaitTable waits() {
        return new WaitTable(job, filter, totals);
    }

    private <K extends Comparable<K>> Sums<K> by(String noun, Heading column, Function<CallTotals, K> key) {
        Map<K, List<CallTotals>> byKey = new HashMap<>();
        for (List<CallTotals> ofRank : totals) {
            for (CallTotals part : ofRank) {
                byKey.computeIfAbsent(key.apply(part), unseen -> new ArrayList<>())
                        .add(part);
            }
        }
        List<Map.Entry<K, List<CallTotals>>> parts = List.copyOf(byKey.entrySet());
        ImmutableSortedMap<K, CallStats> stats = ImmutableSortedMap.copyOf(workers.map(
                parts.size(),
                i -> Map.entry(
                        parts.get(i).getKey(), CallTotals.sum(parts.get(i).getValue()))));
        return new Sums<>(stats, table(noun, column, stats), summary(noun, stats));
    }

    private static <K> Table table(String noun, Heading column, ImmutableSortedMap<K, CallStats> stats) {
        return Table.of(
                        "comm_by_" + noun,
                        "Communication time by " + noun,
                        stats.entrySet().asList())
                .column(column, Map.Entry::getKey)
                .summary(entry -> entry.getValue().durations())
                .column(CallHeadings.MATCHED, entry -> entry.getValue().matched())
                .column(CallHeadings.EARLY, entry -> ifMatched(entry.getValue(), CallStats::waiting))
                .column(CallHeadings.TRANSFER, entry -> ifMatched(entry.getValue(), CallStats::transfer))
                .column(
                        CallHeadings.BYTES,
                        entry -> entry.getValue().bytes().stream()
                                .boxed()
                                .findFirst()
                                .orElse(null))
                .column(
                        CallHeadings.BANDWIDTH,
                        entry -> entry.getValue().bytesPerSecond().orElse(Double.NaN) / 1e9)
                .column(
                        CallHeadings.BUS_BANDWIDTH,
                        entry -> entry.getValue().busBytesPerSecond().orElse(Double.NaN) / 1e9)
                .largestFirst("sumNs")
                .build();
    }

    private static @Nullable Long ifMatched(CallStats stats, Function<CallStats, Duration> part) {
        return stats.matched() == 0 ? null : part.apply(stats).toNanos();
    }

    private <K> String summary(String noun, ImmutableSortedMap<K, CallStats> stats) {
        long calls = stats.values().stream()
                .mapToLong(each -> each.durations().count())
                .sum();
        double total = stats.values().stream()
                .mapToDouble(each -> (double) each.durations().sum())
                .sum();
        return stats.entrySet().stream()
                .max(Comparator.comparingLong(
                        entry -> entry.getValue().durations().sum()))
                .map(most -> "Of the time in " + Text.count(calls, "communication call") + ", "
                        + Text.percent(most.getValue().durations().sum() / Math.max(1, total)) + " is spent "
                        + switch (noun) {
                            case "type" -> "in " + most.getKey() + " calls.";
                            case "rank" -> "on rank " + most.getKey() + ".";
                            default ->
                                noun.equals("step") && most.getKey().equals(StepIndex.NONE)
                                        ? "outside all steps."
                                        : "in " + noun + " " + most.getKey() + ".";
                        })
                .orElse(
                        filter.equals(CallFilter.ALL)
                                ? "The profile has no communication calls."
                                : "No communication call passes the filters.");
    }
}
