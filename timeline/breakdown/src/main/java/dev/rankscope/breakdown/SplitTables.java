package dev.rankscope.breakdown;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.Chart;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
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
    private static final ImmutableMap<String, String> TERMS = ImmutableMap.of(
            "exposed communication",
                    "Communication during which the device computes nothing. It includes waiting for other ranks.",
            "kernel", "One piece of work that the host launches on the device.");

    private SplitTables() {}

    /** {@code part} is a step's or a stream's number. */
    private record Row(int rank, long part, TimeSplit split) {}

    static void addTo(
            Result.Builder result, List<RankUse> ranks, Map<Integer, ImmutableSortedMap<Integer, TimeSplit>> byStep) {
        List<Row> whole =
                ranks.stream().map(rank -> new Row(rank.rank, 0, rank.split)).toList();
        List<Row> steps = new ArrayList<>();
        byStep.forEach((rank, splits) -> splits.forEach((step, split) -> steps.add(new Row(rank, step, split))));
        result.terms(TERMS)
                .section(
                        "Where each device's time goes",
                        "Each instant counts once. Communication that compute hides is part of compute, and the rest is exposed communication.",
                        FindingKind.COMMUNICATION_BOUND,
                        FindingKind.COPY_BOUND,
                        FindingKind.HOST_BOUND,
                        FindingKind.INPUT_BOUND,
                        FindingKind.SYNC_BOUND)
                .table(split(start("device_time", "Each device's time", whole)))
                .table(split(start("device_time_by_step", "Each device's time in each step", steps)
                        .column(Heading.STEP, Row::part)));
        if (!ranks.isEmpty()) {
            result.chart(new Chart.RankBars(
                    new Chart.Labels("Device time by rank", "", "rank", "time"),
                    Unit.NANOSECONDS,
                    whole.stream().map(Row::rank).collect(toImmutableList()),
                    ImmutableList.of(
                            series("compute", whole, TimeSplit::compute),
                            series("exposed communication", whole, TimeSplit::exposedCommunication),
                            series("copies", whole, TimeSplit::memory),
                            series("waiting for the host", whole, TimeSplit::waitingForHost),
                            series(
                                    "other idle time",
                                    whole,
                                    split -> split.idle().minus(split.waitingForHost())))));
        }
        result.section(
                        "Why the devices idle",
                        "A device that waits for its host is held back by the Python code, the data loader or a synchronisation.",
                        FindingKind.HOST_BOUND,
                        FindingKind.INPUT_BOUND,
                        FindingKind.SYNC_BOUND)
                .table(causes(start("idle_causes", "Idle time by cause", whole))
                        .column(
                                DeviceHeadings.LOADING,
                                row -> row.split.idle(IdleCause.DATA_LOADING).toNanos())
                        .column(
                                DeviceHeadings.AFTER_SYNC,
                                row -> row.split.idle(IdleCause.AFTER_SYNC).toNanos())
                        .largestFirst("hostNs")
                        .build())
                .table(causes(start(
                                        "stream_idle",
                                        "Idle time of each stream; streams must not be added up",
                                        ranks.stream()
                                                .flatMap(SplitTables::streams)
                                                .toList())
                                .column(DeviceHeadings.STREAM, Row::part))
                        .column(
                                DeviceHeadings.OTHER_STREAM,
                                row -> row.split.idle(IdleCause.OTHER_STREAM).toNanos())
                        .build());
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
        return Table.of(name, title, rows).column(Heading.RANK, Row::rank);
    }

    private static Table split(Table.Builder<Row> table) {
        return table.column(DeviceHeadings.SPAN, row -> row.split.span().toNanos())
                .column(DeviceHeadings.COMPUTE, row -> row.split.compute().toNanos())
                .column(
                        DeviceHeadings.EXPOSED,
                        row -> row.split.exposedCommunication().toNanos())
                .column(
                        DeviceHeadings.OVERLAPPED,
                        row -> row.split.overlappedCommunication().toNanos())
                .column(DeviceHeadings.MEMORY, row -> row.split.memory().toNanos())
                .column(DeviceHeadings.IDLE, row -> row.split.idle().toNanos())
                .column(DeviceHeadings.OVERLAP, row -> row.split.overlapShare().orElse(Double.NaN))
                .build();
    }

    private static Table.Builder<Row> causes(Table.Builder<Row> table) {
        return table.column(
                        DeviceHeadings.HOST, row -> row.split.waitingForHost().toNanos())
                .column(
                        DeviceHeadings.SMALL_GAP,
                        row -> row.split.idle(IdleCause.SMALL_GAP).toNanos())
                .column(
                        DeviceHeadings.UNKNOWN,
                        row -> row.split
                                .idle(IdleCause.UNKNOWN, IdleCause.AFTER_EVENT_WAIT)
                                .toNanos());
    }

    private static Chart.Series series(String name, List<Row> rows, Function<TimeSplit, Duration> part) {
        return new Chart.Series(name, ImmutableDoubleArray.copyOf(rows.stream().mapToDouble(row ->
                (double) part.apply(row.split).toNanos())));
    }
}
