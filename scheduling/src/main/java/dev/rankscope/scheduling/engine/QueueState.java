package dev.rankscope.scheduling.engine;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.scheduling.Backlog;
import dev.rankscope.scheduling.Job;
import java.time.Duration;

/** The waiting jobs of a replay, as columns that are refilled in each pass. */
public final class QueueState implements Backlog {
    private final ClusterState state;
    private final Workload work;
    private final int[] seenOfUser;
    private int[] jobs = new int[16];
    private int[] overtaken = new int[16];
    private int count;
    private int free;

    QueueState(ClusterState state) {
        this.state = state;
        work = state.work;
        seenOfUser = new int[work.users.size()];
    }

    @CanIgnoreReturnValue
    QueueState refresh() {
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

    /** Returns an earlier position with a job of the same user, or else this one. Only positions that were asked about before are known. */
    public int earlierOfUser(int position) {
        int user = work.user[jobs[position]];
        int seen = seenOfUser[user];
        if (seen >= position || work.user[jobs[seen]] != user) {
            seenOfUser[user] = position;
        }
        return seenOfUser[user];
    }

    public Workload work() {
        return work;
    }

    public int index(int position) {
        return jobs[position];
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public int free() {
        return free;
    }

    @Override
    public int capacity() {
        return work.capacity;
    }

    @Override
    public int users() {
        return state.users;
    }

    @Override
    public Job job(int position) {
        return work.jobs.get(jobs[position]);
    }

    @Override
    public int size(int position) {
        return work.size[jobs[position]];
    }

    @Override
    public long estimate(int position) {
        return work.estimate[jobs[position]];
    }

    @Override
    public long submit(int position) {
        return work.submit[jobs[position]];
    }

    @Override
    public long waited(int position) {
        return state.now - submit(position);
    }

    @Override
    public int overtaken(int position) {
        return overtaken[position];
    }

    @Override
    public int userSubmissions(int position) {
        return state.submissions(work.user[jobs[position]]);
    }

    @Override
    public long userSeconds(int position) {
        return state.seconds(work.user[jobs[position]]);
    }

    @Override
    public double userShare(int position, Duration halfLife) {
        checkArgument(halfLife.toSeconds() > 0, "halfLife must be at least a second: %s", halfLife);
        return state.usageShare(work.user[jobs[position]], halfLife.toSeconds());
    }

    /** Returns the queue that a state has now. */
    public static QueueState of(ClusterState state) {
        return new QueueState(state).refresh();
    }

    public double score(Formula formula, int position) {
        return work.scores(formula)[jobs[position]];
    }
}
