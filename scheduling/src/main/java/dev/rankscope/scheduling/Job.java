package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.engine.Workload;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One rigid job. Times are seconds; those of a log with dates count from 1970. Immutable. */
public final class Job {
    private final String id;
    private final String user;
    private final long submit;
    private final long runTime;
    private final int size;
    private final long limit;
    private final long recordedStart;
    private final String qos;

    private Job(
            String id, String user, long submit, long runTime, int size, long limit, long recordedStart, String qos) {
        checkArgument(
                Math.max(Math.max(submit, runTime), Math.max(limit, recordedStart)) <= Workload.LARGEST_TIME,
                "Job %s has a time above %s seconds",
                id,
                Workload.LARGEST_TIME);
        this.id = id;
        this.user = user;
        this.submit = submit;
        this.runTime = runTime;
        this.size = size;
        this.limit = Math.max(0, limit);
        this.recordedStart = Math.max(-1, recordedStart);
        this.qos = qos;
    }

    /** Returns a job of so many processors or GPUs, with no user or limit. No time may be beyond three thousand years. */
    public static Job of(String id, long submit, long runTime, int size) {
        return new Job(id, "", submit, runTime, size, 0, -1, "");
    }

    /** Returns a copy with a user. */
    public Job withUser(String name) {
        return new Job(id, name, submit, runTime, size, limit, recordedStart, qos);
    }

    /** Returns a copy with a time limit. One that is not positive is no limit. */
    public Job withLimit(long seconds) {
        return new Job(id, user, submit, runTime, size, seconds, recordedStart, qos);
    }

    /** Returns a copy that really started at this time. A negative one is taken as unknown. */
    public Job withRecordedStart(long time) {
        return new Job(id, user, submit, runTime, size, limit, time, qos);
    }

    /** Returns a copy with a quality of service. */
    public Job withQos(String name) {
        return new Job(id, user, submit, runTime, size, limit, recordedStart, name);
    }

    /** Returns its id. */
    public String id() {
        return id;
    }

    /** Returns its user. */
    public Optional<String> user() {
        return Optional.ofNullable(Strings.emptyToNull(user));
    }

    /** Returns when it was submitted. */
    public long submit() {
        return submit;
    }

    /** Returns how long it ran. */
    public long runTime() {
        return runTime;
    }

    /** Returns its processors or GPUs. */
    public int size() {
        return size;
    }

    /** Returns its time limit. */
    public OptionalLong limit() {
        return limit == 0 ? OptionalLong.empty() : OptionalLong.of(limit);
    }

    /** Returns when it really started. */
    public OptionalLong recordedStart() {
        return recordedStart < 0 ? OptionalLong.empty() : OptionalLong.of(recordedStart);
    }

    /** Returns its quality of service. */
    public Optional<String> qos() {
        return Optional.ofNullable(Strings.emptyToNull(qos));
    }

    /** Returns what a policy may know of the run time: the limit, or the run time if that is longer. */
    public long estimate() {
        return Math.max(limit, runTime);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Job that
                && id.equals(that.id)
                && user.equals(that.user)
                && submit == that.submit
                && runTime == that.runTime
                && size == that.size
                && limit == that.limit
                && recordedStart == that.recordedStart
                && qos.equals(that.qos);
    }

    @Override
    public int hashCode() {
        return Objects.hash(id, submit, runTime, size);
    }

    @Override
    public String toString() {
        return Text.line("Job " + id + user().map(name -> " of " + name).orElse("") + ": size " + size + " for "
                + runTime + " s, submitted at " + submit);
    }
}
