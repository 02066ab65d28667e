package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The waiting jobs at the start of a scheduling pass, by arrival, as a queue order sees them. Methods take a position
 * from 0. One that a replay hands out is valid only during that call.
 */
public final class Backlog {
    private final ClusterState state;
    private final Workload work;
    private final int[] seenOfUser;
    private int[] jobs = new int[16];
    private int[] overtaken = new int[16];
    private int count;
    private int free;

    Backlog(ClusterState state) {
        this.state = state;
        work = state.work;
        seenOfUser = new int[work.users.size()];
    }

    /** Starts describing a real queue at a moment, so that it can be scored without a replay. */
    public static Builder at(long now, int capacity) {
        checkArgument(capacity > 0, "capacity must be positive: %s", capacity);
        return new Builder(now, capacity);
    }

    @CanIgnoreReturnValue
    Backlog refresh() {
        if (jobs.length < state.waiting) {
            jobs = new int[2 * state.waiting];
            overtaken = new int[jobs.length];
        }
        count = 0;
        free = state.free;
        for (int job = state.first(); job != ClusterState.NONE; job = state.after(job)) {
            // Whatever came no earlier and no longer waits has overtaken it.
            boolean tied = count > 0 && work.submit[jobs[count - 1]] == work.submit[job];
            overtaken[count] =
                    tied ? overtaken[count - 1] : state.admitted - work.firstAtSameTime[job] - (state.waiting - count);
            jobs[count++] = job;
        }
        return this;
    }

    /** Returns an earlier position with a job of the same user, or else this one. It finds those it was asked about. */
    int earlierOfUser(int position) {
        int user = work.user[jobs[position]];
        int seen = seenOfUser[user];
        if (seen >= position || work.user[jobs[seen]] != user) {
            seenOfUser[user] = position;
        }
        return seenOfUser[user];
    }

    Workload work() {
        return work;
    }

    int index(int position) {
        return jobs[position];
    }

    /** Returns the number of waiting jobs. */
    public int count() {
        return count;
    }

    /** Returns the processors that were free when the pass began. */
    public int free() {
        return free;
    }

    /** Returns the number of processors. */
    public int capacity() {
        return work.capacity;
    }

    /** Returns how many users have submitted a job so far. */
    public int users() {
        return state.users;
    }

    /** Returns a waiting job. A fair policy does not look at its run time. */
    public Job job(int position) {
        return work.jobs.get(jobs[position]);
    }

    /** Returns the processors that a job needs. */
    public int size(int position) {
        return work.size[jobs[position]];
    }

    /** Returns a job's estimated run time. */
    public long estimate(int position) {
        return work.estimate[jobs[position]];
    }

    /** Returns when a job was submitted, counting from the first submission of all. */
    public long submit(int position) {
        return work.submit[jobs[position]];
    }

    /** Returns how long a job has waited. */
    public long waited(int position) {
        return state.now - submit(position);
    }

    /** Returns how many jobs that were submitted no earlier have started. */
    public int overtaken(int position) {
        return overtaken[position];
    }

    /** Returns how many jobs its user has submitted, up to and including now. */
    public int userSubmissions(int position) {
        return state.submissions(work.user[jobs[position]]);
    }

    /** Returns the wall seconds that its user's jobs have run, whatever their size. */
    public long userSeconds(int position) {
        return state.seconds(work.user[jobs[position]]);
    }

    /** Returns its user's share, from 0 to 1, of the processor time used, with past use fading by the half-life. */
    public double userShare(int position, Duration halfLife) {
        checkArgument(halfLife.toSeconds() > 0, "halfLife must be at least a second: %s", halfLife);
        return state.usageShare(work.user[jobs[position]], halfLife.toSeconds());
    }

    /** Collects a queue and its history. */
    public static final class Builder {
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
            long[] starts = work.jobs.stream()
                    .mapToLong(job -> job.recordedStart() < 0 ? ClusterState.NONE : job.recordedStart() - work.origin)
                    .toArray();
            return new Backlog(ClusterState.at(work, starts, now - work.origin, false)).refresh();
        }

        private Builder add(Job job, long start) {
            checkArgument(
                    job.submit() >= 0 && job.submit() <= now && job.size() > 0 && job.estimate() > 0,
                    "Job %s needs a past submit time, a size and an estimate",
                    job.id());
            jobs.add(new Job(
                    job.id(), job.user(), job.submit(), job.runTime(), job.size(), job.limit(), start, job.qos()));
            return this;
        }
    }
}
