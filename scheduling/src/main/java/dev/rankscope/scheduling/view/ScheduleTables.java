package dev.rankscope.scheduling.view;

import com.google.common.collect.Multiset;
import dev.rankscope.core.Table;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import java.util.List;

/** The tables of jobs and of users. */
public final class ScheduleTables {
    private ScheduleTables() {}

    public static Table jobs(Workload work, List<Starts> schedules) {
        Table.Builder<Integer> table = Table.indexed(
                        "jobs", "Each job, in seconds from the first submission", work.count())
                .column("id", job -> work.jobs.get(job).id())
                .column("user", job -> work.jobs.get(job).user().orElse(""))
                .column("size", job -> work.size[job])
                .column("submit", job -> work.submit[job]);
        for (Starts schedule : schedules) {
            table.column(schedule.name() + " start", job -> schedule.start[job] < 0 ? null : schedule.start[job]);
            table.column(schedule.name() + " end", job -> schedule.start[job] < 0 ? null : schedule.end(job));
        }
        return table.build();
    }

    public static Table byUser(Workload work, List<Starts> schedules) {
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

    public static Table skipped(Multiset<String> reasons) {
        return Table.of("skipped", "Jobs that were not replayed", List.copyOf(reasons.entrySet()))
                .column("reason", Multiset.Entry::getElement)
                .column("jobs", Multiset.Entry::getCount)
                .build();
    }
}
