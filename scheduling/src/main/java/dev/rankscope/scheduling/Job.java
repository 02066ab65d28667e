package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * One rigid job. Times are seconds; those of a log with dates count from 1970.
 *
 * @param user empty if unknown
 * @param size its processors or GPUs
 * @param limit its time limit, or 0
 * @param recordedStart when it really started, or -1
 * @param qos its quality of service; empty if unknown
 */
public record Job(
        String id, String user, long submit, long runTime, int size, long limit, long recordedStart, String qos) {
    /** Larger times are mistakes, and would overflow the sums of a replay. */
    static final long LARGEST = 100_000_000_000L;

    /** Checks that no time is beyond three thousand years. */
    public Job {
        checkArgument(
                Math.max(Math.max(submit, runTime), Math.max(limit, recordedStart)) <= LARGEST,
                "Job %s has a time above %s seconds",
                id,
                LARGEST);
    }

    /** Returns a job with no user or limit. */
    public static Job of(String id, long submit, long runTime, int size) {
        return new Job(id, "", submit, runTime, size, 0, -1, "");
    }

    /** Returns a copy with a user. */
    public Job withUser(String name) {
        return new Job(id, name, submit, runTime, size, limit, recordedStart, qos);
    }

    /** Returns a copy with a time limit. */
    public Job withLimit(long seconds) {
        return new Job(id, user, submit, runTime, size, seconds, recordedStart, qos);
    }

    /** Returns a copy with a quality of service. */
    public Job withQos(String name) {
        return new Job(id, user, submit, runTime, size, limit, recordedStart, name);
    }

    /** Returns what a policy may know of the run time: the limit, or the run time if that is longer. */
    public long estimate() {
        return Math.max(limit, runTime);
    }
}
