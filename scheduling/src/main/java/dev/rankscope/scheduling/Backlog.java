package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.scheduling.engine.ClusterState;
import dev.rankscope.scheduling.engine.QueueState;
import dev.rankscope.scheduling.engine.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The waiting jobs at the start of a scheduling pass, by arrival, as a queue order sees them. Methods take a position
 * from 0. One that a replay hands out is valid only during that call. Callers do not implement it.
 */
public interface Backlog {
    /** Starts describing a real queue at a moment, so that it can be scored without a replay. */
    static Builder at(long now, int capacity) {
        checkArgument(capacity > 0, "capacity must be positive: %s", capacity);
        return new Builder(now, capacity);
    }

    /** Returns the number of waiting jobs. */
    int count();

    /** Returns the processors that were free when the pass began. */
    int free();

    /** Returns the number of processors. */
    int capacity();

    /** Returns how many users have submitted a job so far. */
    int users();

    /** Returns a waiting job. A fair policy does not look at its run time. */
    Job job(int position);

    /** Returns the processors that a job needs. */
    int size(int position);

    /** Returns a job's estimated run time. */
    long estimate(int position);

    /** Returns when a job was submitted, counting from the first submission of all. */
    long submit(int position);

    /** Returns how long a job has waited. */
    long waited(int position);

    /** Returns how many jobs that were submitted no earlier have started. */
    int overtaken(int position);

    /** Returns how many jobs its user has submitted, up to and including now. */
    int userSubmissions(int position);

    /** Returns the wall seconds that its user's jobs have run, whatever their size. */
    long userSeconds(int position);

    /** Returns its user's share, from 0 to 1, of the processor time used, with past use fading by the half-life. */
    double userShare(int position, Duration halfLife);

    /** Collects a queue and its history. */
    final class Builder {
        private final long now;
        private final int capacity;
        private final List<Job> jobs = new ArrayList<>();

        private Builder(long now, int capacity) {
            this.now = now;
            this.capacity = capacity;
        }

        /** Adds a waiting job. */
        @CanIgnoreReturnValue
        public Builder waiting(Job job) {
            return add(job, -1);
        }

        /** Adds a job that has started. It still holds its processors unless its run time is over. */
        @CanIgnoreReturnValue
        public Builder started(Job job, long start) {
            checkArgument(job.submit() <= start && start <= now, "Job %s cannot have started at %s", job.id(), start);
            return add(job, start);
        }

        /** Returns the queue. */
        public Backlog build() {
            Workload work = new Workload(jobs, capacity);
            return QueueState.of(ClusterState.at(work, work.recordedStarts(), now - work.origin, false));
        }

        private Builder add(Job job, long start) {
            checkArgument(
                    job.submit() >= 0 && job.submit() <= now && job.size() > 0 && job.estimate() > 0,
                    "Job %s needs a past submit time, a size and an estimate",
                    job.id());
            jobs.add(job.withRecordedStart(start));
            return this;
        }
    }
}
