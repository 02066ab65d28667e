package dev.rankscope.scheduling;

import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import java.util.function.Function;

/**
 * How a schedule served its jobs, in seconds. No warm-up or tail is trimmed.
 *
 * @param stdWait the population deviation of the waits
 * @param meanResponse from submission to end
 * @param meanSlowdown of response / (run + 1)
 * @param meanBoundedSlowdown of max(1, response / max(run, 10))
 * @param makespan from the first submission to the last end
 * @param throughput jobs per second of the makespan
 * @param utilisation the share of the machine that was in use over the makespan
 */
public record Metrics(
        int jobs,
        long sumWait,
        double meanWait,
        double stdWait,
        double medianWait,
        double p95Wait,
        double p99Wait,
        long maxWait,
        double meanResponse,
        double meanSlowdown,
        double meanBoundedSlowdown,
        long makespan,
        double throughput,
        double utilisation) {

    /** Jobs without a start are left out; at least one must have one. */
    static Metrics of(Workload work, long[] start) {
        LongColumn all = new LongColumn();
        double response = 0;
        double slowdown = 0;
        double bounded = 0;
        double area = 0;
        long makespan = 0;
        for (int job = 0; job < start.length; job++) {
            if (start[job] != ClusterState.NONE) {
                long run = work.run[job];
                double total = (double) (start[job] + run - work.submit[job]);
                all.add(start[job] - work.submit[job]);
                response += total;
                slowdown += total / (run + 1);
                bounded += Math.max(1, total / Math.max(run, 10));
                area += (double) run * work.size[job];
                makespan = Math.max(makespan, start[job] + run);
            }
        }
        long[] waits = all.toArray();
        Summary wait = Summary.of(waits);
        int n = waits.length;
        return new Metrics(
                n,
                wait.sum(),
                wait.mean(),
                wait.deviation() * Math.sqrt((n - 1.0) / n),
                wait.median(),
                Order.quantile(waits, 0.95),
                Order.quantile(waits, 0.99),
                wait.max(),
                response / n,
                slowdown / n,
                bounded / n,
                makespan,
                (double) n / makespan,
                area / makespan / work.capacity);
    }

    /** Adds a column for each metric. */
    static <T> Table.Builder<T> addTo(Table.Builder<T> table, Function<T, Metrics> of) {
        return table.column("meanWait", row -> of.apply(row).meanWait)
                .column("maxWait", row -> of.apply(row).maxWait)
                .column("meanBoundedSlowdown", row -> of.apply(row).meanBoundedSlowdown)
                .column("utilisation", row -> of.apply(row).utilisation)
                .column("medianWait", row -> of.apply(row).medianWait)
                .column("p95Wait", row -> of.apply(row).p95Wait)
                .column("p99Wait", row -> of.apply(row).p99Wait)
                .column("stdWait", row -> of.apply(row).stdWait)
                .column("sumWait", row -> of.apply(row).sumWait)
                .column("meanResponse", row -> of.apply(row).meanResponse)
                .column("meanSlowdown", row -> of.apply(row).meanSlowdown)
                .column("makespan", row -> of.apply(row).makespan)
                .column("throughput", row -> of.apply(row).throughput);
    }

    /** Returns seconds in a fitting unit. */
    static String time(double seconds) {
        double unit = seconds < 120 ? 1 : seconds < 7200 ? 60 : seconds < 360_000 ? 3600 : 86_400;
        return Text.number(Math.rint(10 * seconds / unit) / 10)
                + (unit == 1 ? " s" : unit == 60 ? " min" : unit == 3600 ? " h" : " days");
    }
}
