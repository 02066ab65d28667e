package dev.rankscope.scheduling.engine;

import com.carrotsearch.hppc.LongArrayList;
import dev.rankscope.core.Summary;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.scheduling.Metrics;

/** When each job of a workload started, under a policy or in reality. A job without a start has {@link ClusterState#NONE}. */
public final class Starts {
    public final Workload work;
    public final long[] start;
    private final String name;
    private final Metrics metrics;

    public Starts(String name, Workload work, long[] start) {
        this.name = name;
        this.work = work;
        this.start = start;
        metrics = measure(work, start);
    }

    public String name() {
        return name;
    }

    public Metrics metrics() {
        return metrics;
    }

    /** Jobs without a start are left out; at least one must have one. */
    private static Metrics measure(Workload work, long[] start) {
        LongArrayList all = new LongArrayList();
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
                Quantile.of(waits, 0.95),
                Quantile.of(waits, 0.99),
                wait.max(),
                response / n,
                slowdown / n,
                bounded / n,
                makespan,
                (double) n / makespan,
                area / makespan / work.capacity);
    }
}
