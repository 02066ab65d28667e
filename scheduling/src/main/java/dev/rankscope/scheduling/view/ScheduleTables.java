package dev.rankscope.scheduling.view;

import com.google.common.collect.Multiset;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import java.util.List;

/** The tables of jobs and of users. */
public final class ScheduleTables {
    private ScheduleTables() {}

    public static Table jobs(Workload work, List<Starts> schedules) {
        Table.Builder<Integer> table = Table.indexed("jobs", "Each job", work.count())
                .column(ScheduleHeadings.ID, job -> work.jobs.get(job).id())
                .column(ScheduleHeadings.USER, job -> work.jobs.get(job).user().orElse(""))
                .column(ScheduleHeadings.SIZE, job -> work.size[job])
                .column(ScheduleHeadings.SUBMIT, job -> work.submit[job]);
        for (Starts schedule : schedules) {
            table.column(moment(schedule, "start"), job -> schedule.start[job] < 0 ? null : schedule.start[job]);
            table.column(moment(schedule, "end"), job -> schedule.start[job] < 0 ? null : schedule.end(job));
        }
        return table.build();
    }

    private static Heading moment(Starts schedule, String event) {
        return new Heading(
                schedule.name() + " " + event,
                Unit.ELAPSED,
                Text.capitalised(event) + ", " + schedule.name(),
                "The job's " + event + " under " + schedule.name() + ", counted from the first submission.");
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
        return Table.indexed("user_waits", "Waits by user", counts.length)
                .column(
                        ScheduleHeadings.POLICY,
                        row -> schedules.get(row / users).name())
                .column(ScheduleHeadings.USER, row -> work.users.get(row % users))
                .column(ScheduleHeadings.JOBS, row -> counts[row])
                .column(ScheduleHeadings.MEAN_WAIT, row -> (double) sums[row] / counts[row])
                .column(ScheduleHeadings.MAX_WAIT, row -> counts[row] == 0 ? null : longest[row])
                .largestFirst("meanWait")
                .build();
    }

    public static Table skipped(Multiset<String> reasons) {
        return Table.of("skipped", "Jobs that were not replayed", List.copyOf(reasons.entrySet()))
                .column(ScheduleHeadings.REASON, Multiset.Entry::getElement)
                .column(ScheduleHeadings.JOBS, Multiset.Entry::getCount)
                .build();
    }
}
