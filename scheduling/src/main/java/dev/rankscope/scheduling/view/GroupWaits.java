package dev.rankscope.scheduling.view;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Spread;
import dev.rankscope.scheduling.engine.ClusterState;
import dev.rankscope.scheduling.engine.Starts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Mean waits by size, partition, QOS and user, over the replays of one configuration. */
public final class GroupWaits {
    private GroupWaits() {}

    /** {@code by} is {@code size}, {@code partition}, {@code qos} or {@code user}. */
    public record Row(String policy, String by, String group, int jobs, Spread meanWait) {}

    public static List<Row> of(List<Starts> replays) {
        Starts first = replays.get(0);
        Map<String, Function<Job, String>> groupings = ImmutableMap.of(
                "size",
                job -> sizeClass(job.size()),
                "partition",
                job -> job.partition().orElse(""),
                "qos",
                job -> job.qos().orElse(""),
                "user",
                job -> job.user().orElse(""));
        List<Row> rows = new ArrayList<>();
        groupings.forEach((by, groupOf) -> {
            Map<String, IntArrayList> groups = new TreeMap<>(
                    by.equals("size")
                            ? Comparator.comparingLong(GroupWaits::smallest)
                            : Comparator.<String>naturalOrder());
            IntStream.range(0, first.start.length)
                    .filter(job -> first.start[job] != ClusterState.NONE)
                    .forEach(job -> groups.computeIfAbsent(
                                    groupOf.apply(first.work.jobs.get(job)), unseen -> new IntArrayList())
                            .add(job));
            groups.keySet().removeIf(group -> group.isEmpty() || (groups.size() == 1 && !by.equals("size")));
            groups.forEach((group, jobs) -> rows.add(new Row(
                    first.name(),
                    by,
                    group,
                    jobs.size(),
                    Spread.of(replays.stream()
                            .mapToDouble(replay -> Arrays.stream(jobs.buffer, 0, jobs.size())
                                    .filter(job -> replay.start[job] != ClusterState.NONE)
                                    .mapToLong(job -> replay.start[job] - replay.work.submit[job])
                                    .average()
                                    .orElse(0))
                            .toArray()))));
        });
        return rows;
    }

    /** Classes end at powers of two, as requests do. */
    private static String sizeClass(int size) {
        long top = size <= 2 ? size : Long.highestOneBit(size - 1L) * 2;
        return size <= 2 ? Integer.toString(size) : (top / 2 + 1) + "-" + top;
    }

    private static long smallest(String sizeClass) {
        return Long.parseLong(Splitter.on('-').splitToList(sizeClass).get(0));
    }

    public static Table table(List<Row> rows) {
        return Table.of("group_waits", "Mean waits by size, partition, QOS and user", rows)
                .column(ScheduleHeadings.BY, Row::by)
                .column(ScheduleHeadings.GROUP, Row::group)
                .column(ScheduleHeadings.POLICY, Row::policy)
                .column(ScheduleHeadings.JOBS, Row::jobs)
                .column(ScheduleHeadings.MEAN_WAIT, row -> row.meanWait.mean())
                .column(ScheduleHeadings.LOWEST, row -> row.meanWait.lowest())
                .column(ScheduleHeadings.HIGHEST, row -> row.meanWait.highest())
                .build();
    }

    /** Words the groups that wait longer after a change than chance explains, those that lose the most time in all first. */
    public static List<String> worse(List<Row> before, List<Row> after, String unit) {
        Map<List<String>, Row> earlier = Maps.uniqueIndex(before, row -> List.of(row.by, row.group));
        Function<Row, Spread> was = row -> earlier.getOrDefault(List.of(row.by, row.group), row).meanWait;
        return after.stream()
                .filter(row -> row.meanWait.mean() > was.apply(row).mean() && row.meanWait.differsFrom(was.apply(row)))
                .sorted(Comparator.comparingDouble(
                        row -> row.jobs * (was.apply(row).mean() - row.meanWait.mean())))
                .map(row -> (row.by.equals("size")
                                ? "jobs of " + row.group + " "
                                        + (row.group.equals("1") ? unit.substring(0, unit.length() - 1) : unit)
                                : row.by.replace("qos", "QOS") + " " + row.group)
                        + " (from " + Text.seconds(was.apply(row).mean()) + " to " + Text.seconds(row.meanWait.mean())
                        + ")")
                .toList();
    }
}
