package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** One log's schedules under several policies, side by side. It describes, and has no verdict. */
public final class Schedules extends Result {
    private static final int MOST_GANTT_CHARTS = 4;

    private final ImmutableMap<String, Schedule> byName;

    private Schedules(Builder content, List<Schedule> schedules) {
        super(content);
        byName = Maps.uniqueIndex(schedules, Schedule::name);
    }

    /** Returns the schedules, in the order of the policies. */
    public ImmutableList<Schedule> all() {
        return byName.values().asList();
    }

    /**
     * Returns the schedule of the policy with this name.
     *
     * @throws IllegalArgumentException if it was not replayed
     */
    public Schedule get(String policy) {
        Schedule found = byName.get(policy);
        if (found == null) {
            throw new IllegalArgumentException("No policy " + policy + " was replayed, only " + byName.keySet());
        }
        return found;
    }

    static Schedules of(Replay.Prepared log, List<Schedule> replayed, long ganttUntil) {
        Workload work = log.work();
        List<Schedule> shown = new ArrayList<>(replayed);
        long[] recorded = work.jobs.stream()
                .mapToLong(job ->
                        job.recordedStart() < job.submit() ? ClusterState.NONE : job.recordedStart() - work.origin)
                .toArray();
        if (2
                        * Arrays.stream(recorded)
                                .filter(start -> start != ClusterState.NONE)
                                .count()
                > recorded.length) {
            shown.add(new Schedule(new Policy("recorded", QueueOrder.ARRIVAL, StartRule.STRICT), work, recorded));
        }
        Schedule best = Collections.min(
                replayed,
                Comparator.comparingDouble(schedule -> schedule.metrics().meanWait()));
        String others = shown.stream()
                .filter(schedule -> schedule != best)
                .limit(4)
                .map(schedule ->
                        schedule.name() + " " + Metrics.time(schedule.metrics().meanWait()))
                .collect(Collectors.joining(", "));
        Builder result = builder(best.name() + " has a mean wait of "
                        + Metrics.time(best.metrics().meanWait()) + (others.isEmpty() ? "" : ", against " + others)
                        + ". Replayed " + Text.count(work.count(), "job") + " on a capacity of " + work.capacity + ".")
                .warnings(log.warnings())
                .inputs(log.inputs())
                .table(Metrics.addTo(
                                Table.of("metrics", "Metrics by policy, in seconds", shown)
                                        .column("policy", Schedule::name),
                                Schedule::metrics)
                        .column("jobsReplayed", schedule -> schedule.metrics().jobs())
                        .column(
                                "jobsSkipped",
                                schedule -> log.skipped().size()
                                        + work.count()
                                        - schedule.metrics().jobs())
                        .build())
                .table(Table.of(
                                "skipped",
                                "Jobs that were not replayed",
                                List.copyOf(log.skipped().entrySet()))
                        .column("reason", Multiset.Entry::getElement)
                        .column("jobs", Multiset.Entry::getCount)
                        .build())
                .table(byUser(work, shown))
                .table(jobs(work, shown))
                .chart(ScheduleCharts.sideBySide(shown, "Mean wait", "hours", metrics -> metrics.meanWait() / 3600))
                .chart(ScheduleCharts.sideBySide(shown, "Longest wait", "hours", metrics -> metrics.maxWait() / 3600.0))
                .chart(ScheduleCharts.utilisation(shown))
                .chart(ScheduleCharts.queueLength(shown));
        replayed.stream()
                .limit(MOST_GANTT_CHARTS)
                .forEach(schedule -> result.chart(ScheduleCharts.gantt(schedule, ganttUntil)));
        return new Schedules(result, replayed);
    }

    private static Table jobs(Workload work, List<Schedule> schedules) {
        Table.Builder<Integer> table = Table.indexed(
                        "jobs", "Each job, in seconds from the first submission", work.count())
                .column("id", job -> work.jobs.get(job).id())
                .column("user", job -> work.jobs.get(job).user())
                .column("size", job -> work.size[job])
                .column("submit", job -> work.submit[job]);
        for (Schedule schedule : schedules) {
            table.column(schedule.name() + " start", job -> schedule.start[job] < 0 ? null : schedule.start[job]);
            table.column(
                    schedule.name() + " end",
                    job -> schedule.start[job] < 0 ? null : schedule.start[job] + work.run[job]);
        }
        return table.build();
    }

    private static Table byUser(Workload work, List<Schedule> schedules) {
        int users = work.users.size();
        long[] counts = new long[users * schedules.size()];
        long[] sums = new long[counts.length];
        long[] longest = new long[counts.length];
        for (int policy = 0; policy < schedules.size(); policy++) {
            long[] start = schedules.get(policy).start;
            for (int job = 0; job < start.length; job++) {
                if (start[job] >= 0) {
                    int row = policy * users + work.user[job];
                    counts[row]++;
                    sums[row] += start[job] - work.submit[job];
                    longest[row] = Math.max(longest[row], start[job] - work.submit[job]);
                }
            }
        }
        return Table.indexed("user_waits", "Waits by user, in seconds", counts.length)
                .column("policy", row -> schedules.get(row / users).name())
                .column("user", row -> work.users.get(row % users))
                .column("jobs", row -> counts[row])
                .column("meanWait", row -> (double) sums[row] / counts[row])
                .column("maxWait", row -> counts[row] == 0 ? null : longest[row])
                .build();
    }
}
