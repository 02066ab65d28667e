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
    private final Labels labels;

    /** What most logs lack. Jobs without any of it share one instance. */
    private record Labels(
            String qos,
            String account,
            String partition,
            @Nullable Request request,
            long end) {
        static final Labels NONE = new Labels("", "", "", null, -1);
    }

    private Job(
            String id,
            String user,
            long submit,
            long runTime,
            int size,
            long limit,
            long recordedStart,
            Labels labels) {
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
        this.labels = labels;
    }

    /** Returns a job of so many processors or GPUs, with no user or limit. No time may be beyond three thousand years. */
    public static Job of(String id, long submit, long runTime, int size) {
        return new Job(id, "", submit, runTime, size, 0, -1, Labels.NONE);
    }

    /** Returns a copy with a user. */
    public Job withUser(String name) {
        return new Job(id, name, submit, runTime, size, limit, recordedStart, labels);
    }

    /** Returns a copy with a time limit. One that is not positive is no limit. */
    public Job withLimit(long seconds) {
        return new Job(id, user, submit, runTime, size, seconds, recordedStart, labels);
    }

    /** Returns a copy that really started at this time. A negative one is taken as unknown. */
    public Job withRecordedStart(long time) {
        return new Job(id, user, submit, runTime, size, limit, time, labels);
    }

    /** Returns a copy with a quality of service. */
    public Job withQos(String name) {
        return name.equals(labels.qos)
                ? this
                : with(new Labels(name, labels.account, labels.partition, labels.request, labels.end));
    }

    /** Returns a copy that is charged to an account. */
    public Job withAccount(String name) {
        return name.equals(labels.account)
                ? this
                : with(new Labels(labels.qos, name, labels.partition, labels.request, labels.end));
    }

    /** Returns a copy in a partition. */
    public Job withPartition(String name) {
        return name.equals(labels.partition)
                ? this
                : with(new Labels(labels.qos, labels.account, name, labels.request, labels.end));
    }

    /** Returns a copy with what it needs on a cluster of nodes. */
    public Job withRequest(Request request) {
        return with(new Labels(labels.qos, labels.account, labels.partition, request, labels.end));
    }

    /** Returns a copy that really ended at this time, which for a suspended job is later than its start plus its run time. */
    public Job withRecordedEnd(long time) {
        return with(new Labels(
                labels.qos, labels.account, labels.partition, labels.request, Math.min(time, Workload.LARGEST_TIME)));
    }

    /** Returns a copy with another run time and size. */
    public Job withWork(long seconds, int count) {
        return new Job(id, user, submit, seconds, count, limit, recordedStart, labels);
    }

    private Job with(Labels others) {
        return new Job(id, user, submit, runTime, size, limit, recordedStart, others);
    }

    /** Returns its account. */
    public Optional<String> account() {
        return Optional.ofNullable(Strings.emptyToNull(labels.account));
    }

    /** Returns its partition. */
    public Optional<String> partition() {
        return Optional.ofNullable(Strings.emptyToNull(labels.partition));
    }

    /** Returns what it needs on a cluster of nodes. */
    public Optional<Request> request() {
        return Optional.ofNullable(labels.request);
    }

    /** Returns when it really ended, or was cancelled, where its start and its run time do not give that. */
    public OptionalLong recordedEnd() {
        return labels.end < 0 ? OptionalLong.empty() : OptionalLong.of(labels.end);
    }

    /** Returns its id. */
    public String id() {
        return id;
    }

    /** Returns its user. */
    public Optional<String> user() {
        return Optional.ofNullable(Strings.emptyToNull(user));
    }

    /** Returns when it joined the queue: when it became eligible if the log says, and otherwise when it was submitted. */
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
        return Optional.ofNullable(Strings.emptyToNull(labels.qos));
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
                && labels.equals(that.labels);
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
