package dev.rankscope.microbatch;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The tables of a segmentation. */
final class TaskTables {

    /** Share of the time. The moments between two ranges are less, and would only add a row of zeros. */
    private static final double VISIBLE_SHARE = 0.001;

    private record Row(Task task, Pass pass, int index) {}

    private TaskTables() {}

    static Table passStats(List<Task> tasks) {
        Map<List<String>, LongArrayList> lengths = new LinkedHashMap<>();
        tasks.forEach(task -> task.passes()
                .forEach(pass -> lengths.computeIfAbsent(
                                List.of(task.name(), pass.phase().toString()), key -> new LongArrayList())
                        .add(pass.work())));
        var rows =
                List.copyOf(ImmutableMap.copyOf(Maps.transformValues(lengths, column -> Summary.of(column.toArray())))
                        .entrySet());
        return Table.of("pass_stats", "The passes of all ranks, without waiting for other ranks", rows)
                .column(PassHeadings.TASK, row -> row.getKey().get(0))
                .column(PassHeadings.PHASE, row -> row.getKey().get(1))
                .summary(Map.Entry::getValue)
                .build();
    }

    static Table taskTime(List<Task> tasks) {
        return Table.of("task_time", "Time by rank and task", groups(tasks, task -> List.of(task.rank(), task.name())))
                .column(Heading.RANK, same -> same.get(0).rank())
                .column(PassHeadings.TASK, same -> same.get(0).name())
                .column(PassHeadings.ROLE, same -> same.get(0).role().orElse(""))
                .column(PassHeadings.RUNS, List::size)
                .column(PassHeadings.TOTAL, TaskTables::length)
                .column(
                        PassHeadings.FORWARDS,
                        same -> passes(same, Phase.FORWARD).count())
                .column(
                        PassHeadings.FORWARD_TIME,
                        same -> passes(same, Phase.FORWARD).sum())
                .column(
                        PassHeadings.BACKWARDS,
                        same -> passes(same, Phase.BACKWARD).count())
                .column(
                        PassHeadings.BACKWARD_TIME,
                        same -> passes(same, Phase.BACKWARD).sum())
                .column(
                        PassHeadings.WEIGHT_TIME,
                        same -> passes(same, Phase.WEIGHT).sum())
                .build();
    }

    /** {@code outside} is the time that lies in no known task. */
    static Table roleTime(List<Task> tasks, long outside) {
        Map<String, Long> byRole = new LinkedHashMap<>();
        tasks.forEach(task -> task.role().ifPresent(role -> byRole.merge(role, task.nanos(), Long::sum)));
        double total =
                Math.max(1, byRole.values().stream().mapToLong(Long::longValue).sum() + outside);
        if (outside > VISIBLE_SHARE * total) {
            byRole.put("(outside known tasks)", outside);
        }
        return Table.of(
                        "role_time",
                        "Time by role, summed over ranks",
                        ImmutableMap.copyOf(byRole).entrySet().asList())
                .column(PassHeadings.ROLE, Map.Entry::getKey)
                .column(PassHeadings.TOTAL, Map.Entry::getValue)
                .column(PassHeadings.SHARE, role -> role.getValue() / total)
                .build();
    }

    static Table microBatches(List<Task> tasks) {
        List<Row> rows = tasks.stream().flatMap(task -> rows(task).stream()).toList();
        return Table.of("micro_batches", "Every pass", rows)
                .column(Heading.RANK, row -> row.task.rank())
                .column(PassHeadings.TASK, row -> row.task.name())
                .column(PassHeadings.PHASE, row -> row.pass.phase().toString())
                .column(PassHeadings.INDEX, Row::index)
                .column(PassHeadings.START, row -> row.pass.start())
                .column(PassHeadings.END, row -> row.pass.end())
                .column(PassHeadings.DURATION, row -> row.pass.nanos())
                .column(
                        PassHeadings.DEVICE_START,
                        row -> row.pass.onDevice().map(Pass.Span::start).orElse(null))
                .column(
                        PassHeadings.DEVICE_END,
                        row -> row.pass.onDevice().map(Pass.Span::end).orElse(null))
                .column(PassHeadings.WORK, row -> row.pass.work())
                .column(
                        Heading.STEP,
                        row -> row.task.step().stream().boxed().findFirst().orElse(null))
                .largestFirst("workNs")
                .build();
    }

    private static List<Row> rows(Task task) {
        Multiset<Phase> counts = EnumMultiset.create(Phase.class);
        List<Row> rows = new ArrayList<>();
        task.passes().forEach(pass -> rows.add(new Row(task, pass, counts.add(pass.phase(), 1))));
        return rows;
    }

    private static List<List<Task>> groups(List<Task> tasks, Function<Task, Object> key) {
        return List.copyOf(tasks.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    private static long length(List<Task> tasks) {
        return tasks.stream().mapToLong(Task::nanos).sum();
    }

    private static LongStream passes(List<Task> tasks, Phase phase) {
        return tasks.stream()
                .flatMap(task -> task.passes().stream())
                .filter(pass -> pass.phase() == phase)
                .mapToLong(Pass::work);
    }
}
