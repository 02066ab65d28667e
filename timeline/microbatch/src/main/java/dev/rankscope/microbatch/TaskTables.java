package dev.rankscope.microbatch;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.ClockModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The tables and the timeline of a segmentation. */
final class TaskTables {
    private static final int MOST_BLOCKS = 40_000;

    private record Row(Task task, Pass pass, int index) {}

    private TaskTables() {}

    static Table passStats(List<Task> tasks) {
        Map<List<String>, LongArrayList> lengths = new LinkedHashMap<>();
        tasks.forEach(task -> task.passes()
                .forEach(pass -> lengths.computeIfAbsent(
                                List.of(task.name(), pass.phase().toString()), key -> new LongArrayList())
                        .add(pass.nanos())));
        var rows =
                List.copyOf(ImmutableMap.copyOf(Maps.transformValues(lengths, column -> Summary.of(column.toArray())))
                        .entrySet());
        return Table.of("pass_stats", "Forward and backward passes, over all ranks", rows)
                .column("task", row -> row.getKey().get(0))
                .column("phase", row -> row.getKey().get(1))
                .summary(Map.Entry::getValue)
                .build();
    }

    static Table taskTime(List<Task> tasks) {
        return Table.of("task_time", "Time by rank and task", groups(tasks, task -> List.of(task.rank(), task.name())))
                .column("rankId", same -> same.get(0).rank())
                .column("task", same -> same.get(0).name())
                .column("role", same -> same.get(0).role().orElse(""))
                .column("runs", List::size)
                .duration("totalNs", TaskTables::length)
                .column("forwards", same -> passes(same, Phase.FORWARD).count())
                .duration("forwardNs", same -> passes(same, Phase.FORWARD).sum())
                .column("backwards", same -> passes(same, Phase.BACKWARD).count())
                .duration("backwardNs", same -> passes(same, Phase.BACKWARD).sum())
                .build();
    }

    static Table roleTime(List<Task> tasks) {
        double total = Math.max(1, length(tasks));
        return Table.of(
                        "role_time",
                        "Time by role, summed over ranks",
                        groups(
                                tasks.stream()
                                        .filter(task -> task.role().isPresent())
                                        .toList(),
                                Task::role))
                .column("role", same -> same.get(0).role().orElse(""))
                .duration("totalNs", TaskTables::length)
                .column("share", same -> length(same) / total)
                .build();
    }

    static Table microBatches(List<Task> tasks) {
        List<Row> rows = tasks.stream().flatMap(task -> rows(task).stream()).toList();
        return Table.of("micro_batches", "Every pass", rows)
                .column("rankId", row -> row.task.rank())
                .column("task", row -> row.task.name())
                .column("phase", row -> row.pass.phase().toString())
                .column("index", Row::index)
                .column("startNs", row -> row.pass.start())
                .column("endNs", row -> row.pass.end())
                .duration("durationNs", row -> row.pass.nanos())
                .column(
                        "step",
                        row -> row.task.step().stream().boxed().findFirst().orElse(null))
                .build();
    }

    /**
     * Returns, for each rank, what its clock read when the job's first task started. Where calls do not tie all clocks together,
     * each host counts from its own first task.
     */
    static Map<Integer, Long> origins(AlignedJob job, List<Task> tasks) {
        ClockModel clocks = job.clocks();
        boolean tied =
                IntStream.range(0, job.size()).map(clocks::root).distinct().count() == 1;
        IntUnaryOperator domain = position -> tied ? 0 : job.topology().host(position);
        IntToLongFunction offset = position -> tied ? clocks.offset(position) : 0;
        Map<Integer, Long> first = new HashMap<>();
        for (Task task : tasks) {
            int position = job.positionOf(task.rank());
            first.merge(domain.applyAsInt(position), task.start() - offset.applyAsLong(position), Math::min);
        }
        Map<Integer, Long> origins = new HashMap<>();
        for (int position = 0; position < job.size(); position++) {
            origins.put(
                    job.rank(position).rank(),
                    first.getOrDefault(domain.applyAsInt(position), 0L) + offset.applyAsLong(position));
        }
        return origins;
    }

    static Chart timeline(List<Task> tasks, Map<Integer, Long> origins) {
        Ids<Integer> rows = new Ids<>();
        List<Chart.Block> blocks = new ArrayList<>();
        long[] starts = tasks.stream()
                .flatMapToLong(task -> LongStream.concat(
                                LongStream.of(task.start()),
                                task.passes().stream().mapToLong(Pass::start))
                        .map(start -> start - origins.getOrDefault(task.rank(), 0L)))
                .toArray();
        long horizon = starts.length > MOST_BLOCKS ? Order.select(starts, MOST_BLOCKS) : Long.MAX_VALUE;
        for (Task task : tasks) {
            int row = rows.of(task.rank());
            long origin = origins.getOrDefault(task.rank(), 0L);
            if (task.start() - origin < horizon) {
                blocks.add(new Chart.Block(
                        task.role().isEmpty() && task.step().isPresent()
                                ? "step " + task.step().getAsInt()
                                : task.name(),
                        task.name(),
                        (task.start() - origin) / 1e6,
                        Math.min(horizon, task.end() - origin) / 1e6,
                        row + 0.08,
                        0.32));
            }
            for (Row each : rows(task)) {
                if (each.pass.start() - origin < horizon) {
                    blocks.add(new Chart.Block(
                            (each.pass.phase() == Phase.FORWARD ? "F" : "B") + each.index,
                            each.pass.phase().toString(),
                            (each.pass.start() - origin) / 1e6,
                            (each.pass.end() - origin) / 1e6,
                            row + 0.42,
                            0.5));
                }
            }
        }
        String caption =
                "One row for each rank, with tasks above passes. Drag the sliders to zoom. Clocks are aligned by the ends of collectives."
                        + (horizon == Long.MAX_VALUE
                                ? ""
                                : " Shown are the first " + Text.duration(horizon)
                                        + "; the Chrome trace has everything.");
        return new Chart.Blocks(
                new Chart.Labels("Timeline", caption, "ms", "rank"),
                ImmutableList.copyOf(Lists.transform(rows.toList(), String::valueOf)),
                ImmutableList.copyOf(blocks));
    }

    private static List<Row> rows(Task task) {
        int[] counts = new int[2];
        List<Row> rows = new ArrayList<>();
        task.passes().forEach(pass -> rows.add(new Row(task, pass, counts[pass.phase() == Phase.FORWARD ? 0 : 1]++)));
        return rows;
    }

    private static List<List<Task>> groups(List<Task> tasks, Function<Task, Object> key) {
        return List.copyOf(tasks.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private static long length(List<Task> tasks) {
        return tasks.stream().mapToLong(task -> task.end() - task.start()).sum();
    }

    private static LongStream passes(List<Task> tasks, Phase phase) {
        return tasks.stream()
                .flatMap(task -> task.passes().stream())
                .filter(pass -> pass.phase() == phase)
                .mapToLong(Pass::nanos);
    }
}
