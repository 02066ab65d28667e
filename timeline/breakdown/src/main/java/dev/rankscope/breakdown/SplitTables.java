package dev.rankscope.breakdown;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.Totals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables and charts of how the devices' time is split. */
final class SplitTables {
    private SplitTables() {}

    /** {@code part} is a step's or a stream's number. */
    private record Row(int rank, long part, TimeSplit split) {}

    static void addTo(
            Result.Builder result, List<RankUse> ranks, Map<Integer, ImmutableSortedMap<Integer, TimeSplit>> byStep) {
        List<Row> whole =
                ranks.stream().map(rank -> new Row(rank.rank, 0, rank.split)).toList();
        List<Row> steps = new ArrayList<>();
        byStep.forEach((rank, splits) -> splits.forEach((step, split) -> steps.add(new Row(rank, step, split))));
        result.table(split(start("device_time", "Each device's time", whole)))
                .table(causes(start("idle_causes", "Why each device idles", whole))
                        .duration(
                                "hostLoadingNs",
                                row -> row.split.idle(IdleCause.DATA_LOADING).toNanos())
                        .duration(
                                "hostAfterSyncNs",
                                row -> row.split.idle(IdleCause.AFTER_SYNC).toNanos())
                        .build())
                .table(split(start("device_time_by_step", "Each device's time in each step", steps)
                        .column("step", Row::part)))
                .table(causes(start(
                                        "stream_idle",
                                        "Why each stream idles; streams must not be added up",
                                        ranks.stream()
                                                .flatMap(SplitTables::streams)
                                                .toList())
                                .column("stream", Row::part))
                        .duration(
                                "otherStreamNs",
                                row -> row.split.idle(IdleCause.OTHER_STREAM).toNanos())
                        .build());
        if (!ranks.isEmpty()) {
            result.chart(new Chart.Bars(
                    new Chart.Labels(
                            "Where each device's time goes",
                            "Each instant counts once. Communication that compute hides is part of compute.",
                            "rank",
                            "ms"),
                    whole.stream().map(row -> Integer.toString(row.rank)).collect(toImmutableList()),
                    ImmutableList.of(
                            series("compute", whole, TimeSplit::compute),
                            series("exposed communication", whole, TimeSplit::exposedCommunication),
                            series("copies", whole, TimeSplit::memory),
                            series("idle, waiting for the host", whole, TimeSplit::waitingForHost),
                            series("other idle", whole, split -> split.idle().minus(split.waitingForHost())))));
        }
    }

    private static Stream<Row> streams(RankUse rank) {
        Map<String, Totals.Total> totals = rank.totals(DeviceUse.Section.STREAMS);
        return totals.keySet().stream()
                .map(name -> Long.parseLong(name.substring(0, name.indexOf(' '))))
                .distinct()
                .sorted()
                .map(stream -> new Row(
                        rank.rank,
                        stream,
                        new TimeSplit(state ->
                                Maps.transformValues(totals, Totals.Total::sum).get(stream + " " + state))));
    }

    private static Table.Builder<Row> start(String name, String title, List<Row> rows) {
        return Table.of(name, title, rows).column("rankId", Row::rank);
    }

    private static Table split(Table.Builder<Row> table) {
        return table.duration("spanNs", row -> row.split.span().toNanos())
                .duration("computeNs", row -> row.split.compute().toNanos())
                .duration(
                        "exposedCommNs", row -> row.split.exposedCommunication().toNanos())
                .duration(
                        "overlappedCommNs",
                        row -> row.split.overlappedCommunication().toNanos())
                .duration("memoryNs", row -> row.split.memory().toNanos())
                .duration("idleNs", row -> row.split.idle().toNanos())
                .column("overlapShare", row -> row.split.overlapShare().orElse(Double.NaN))
                .build();
    }

    private static Table.Builder<Row> causes(Table.Builder<Row> table) {
        return table.duration("hostNs", row -> row.split.waitingForHost().toNanos())
                .duration(
                        "smallGapNs", row -> row.split.idle(IdleCause.SMALL_GAP).toNanos())
                .duration(
                        "unknownNs",
                        row -> row.split
                                .idle(IdleCause.UNKNOWN, IdleCause.AFTER_EVENT_WAIT)
                                .toNanos());
    }

    private static Chart.Series series(String name, List<Row> rows, Function<TimeSplit, Duration> part) {
        return new Chart.Series(
                name,
                ImmutableDoubleArray.copyOf(
                        rows.stream().mapToDouble(row -> part.apply(row.split).toNanos() / 1e6)));
    }
}
