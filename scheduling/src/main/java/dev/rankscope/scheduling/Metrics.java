package dev.rankscope.scheduling;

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
        double utilisation) {}
