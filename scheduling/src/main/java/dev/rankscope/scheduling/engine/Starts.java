package dev.rankscope.scheduling.engine;

import com.carrotsearch.hppc.LongArrayList;
import dev.rankscope.core.Summary;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.scheduling.Metrics;

/** When each job of a workload started, under a policy or in reality. A job without a start has {@link ClusterState#NONE}. */
public final class Starts {
    public final Workload work;
    public final long[] start;
    private final boolean recorded;
    private final long until;
    private final String name;
    private final Metrics metrics;

    public Starts(String name, Workload work, long[] start) {
        this(name, work, start, false, Long.MAX_VALUE);
    }

    private Starts(String name, Workload work, long[] start, boolean recorded, long until) {
        this.until = until;
        this.name = name;
        this.work = work;
        this.start = start;
        this.recorded = recorded;
        metrics = measure();
    }

    /** Takes the real starts of some jobs, whose ends are then the real ones too. */
    public static Starts recorded(Workload work, long[] start) {
        return new Starts("recorded", work, start, true, Long.MAX_VALUE);
    }

    /** Returns the same starts, with the utilisation and the makespan measured up to a time that no start is after. */
    public Starts until(long time) {
        return time == until ? this : new Starts(name, work, start, recorded, time);
    }

    /** Returns when a job that has a start ends. */
    public long end(int job) {
        return Math.max(
                start[job] + work.run[job],
                recorded ? work.jobs.get(job).recordedEnd().orElse(0) - work.origin : 0);
    }

    public String name() {
        return name;
    }

    public Metrics metrics() {
        return metrics;
    }

    /** Jobs without a start are left out; at least one must have one. */
    private Metrics measure() {
        LongArrayList all = new LongArrayList();
        double response = 0;
        double slowdown = 0;
        double bounded = 0;
        double area = 0;
        long makespan = 0;
        long first = Long.MAX_VALUE;
        for (int job = 0; job < start.length; job++) {
            if (start[job] != ClusterState.NONE) {
                long run = work.run[job];
                double total = (double) (end(job) - work.submit[job]);
                all.add(start[job] - work.submit[job]);
                first = Math.min(first, work.submit[job]);
                response += total;
                slowdown += total / (run + 1);
                bounded += Math.max(1, total / Math.max(run, 10));
                area += (double) Math.min(run, until - start[job]) * work.size[job];
                makespan = Math.max(makespan, Math.min(until, end(job)));
            }
        }
        makespan -= first;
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
