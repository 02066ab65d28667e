package dev.rankscope.scheduling.engine;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.Backlog;
import dev.rankscope.scheduling.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The waiting jobs of a replay as columns, with their sums. It stays as it is until it is refreshed. */
public final class QueueState implements Backlog {
    final ClusterState state;
    final WaitingUsers users;
    private final Workload work;

    // The columns are doubles where they enter an estimate of the scores.
    int[] jobs = new int[16];
    int[] user = new int[16];
    double[] size = new double[16];
    double[] submit = new double[16];

    /** For each job, how many that were submitted earlier no longer wait. */
    double[] gone = new double[16];

    /** Further values by job, each with its column. A column is read several times faster than values that lie apart. */
    private final List<Carried> carried = new ArrayList<>();

    private final BitSet sizeClasses = new BitSet();
    private final int[] sizes;
    private final int[] ofSizeClass;
    private int count;
    private int free;
    private int admitted;
    private int departures;
    private long submitSum;
    private long goneSum;

    /** A value of each job, by position in the queue. */
    static final class Carried {
        private final double[] byJob;
        double[] column = new double[0];

        private Carried(double[] byJob) {
            this.byJob = byJob;
        }
    }

    QueueState(ClusterState state) {
        this.state = state;
        work = state.work;
        users = new WaitingUsers(state);
        sizes = work.sizes();
        ofSizeClass = new int[sizes.length];
    }

    @CanIgnoreReturnValue
    QueueState refresh() {

        for (; departures < state.departures.size(); departures++) {
            if (state.departures.get(departures) < admitted) {
                remove(state.departures.get(departures));
            }
        }
        for (; admitted < state.admitted; admitted++) {
            if (state.queued[admitted]) {
                append(admitted);
            }
        }
        free = state.free;
        users.forget();
        return this;
    }

    Carried carry(double[] byJob) {
        Carried values = new Carried(byJob);
        values.column = Arrays.stream(jobs).mapToDouble(job -> byJob[job]).toArray();
        carried.add(values);
        return values;
    }

    private void append(int job) {
        if (count == jobs.length) {
            jobs = Arrays.copyOf(jobs, 2 * count);
            user = Arrays.copyOf(user, 2 * count);
            size = Arrays.copyOf(size, 2 * count);
            submit = Arrays.copyOf(submit, 2 * count);
            gone = Arrays.copyOf(gone, 2 * count);
            carried.forEach(values -> values.column = Arrays.copyOf(values.column, 2 * count));
        }
        for (Carried values : carried) {
            values.column[count] = values.byJob[job];
        }
        jobs[count] = job;
        user[count] = work.user[job];
        size[count] = work.size[job];
        submit[count] = (double) work.submit[job];
        gone[count] =
                count > 0 && submit[count - 1] == submit[count] ? gone[count - 1] : work.firstAtSameTime[job] - count;
        tally(count++, 1);
    }

    private void remove(int job) {
        int at = Arrays.binarySearch(jobs, 0, count, job);
        tally(at, -1);
        int behind = --count - at;
        System.arraycopy(jobs, at + 1, jobs, at, behind);
        System.arraycopy(user, at + 1, user, at, behind);
        System.arraycopy(size, at + 1, size, at, behind);
        System.arraycopy(submit, at + 1, submit, at, behind);
        System.arraycopy(gone, at + 1, gone, at, behind);
        for (Carried values : carried) {
            System.arraycopy(values.column, at + 1, values.column, at, behind);
        }
        int later = at < count && submit[at] == (double) work.submit[job]
                ? 1 + Order.floor(count, this::submit, work.submit[job])
                : at;
        for (int i = later; i < count; i++) {
            gone[i]++;
        }
        goneSum += count - later;
    }

    private void tally(int position, int change) {
        int sizeClass = work.sizeClasses()[jobs[position]];
        ofSizeClass[sizeClass] += change;
        sizeClasses.set(sizeClass, ofSizeClass[sizeClass] > 0);
        submitSum += change * submit(position);
        goneSum += change * (long) gone[position];
        users.add(user[position], change);
    }

    int smallest() {
        return sizes[sizeClasses.nextSetBit(0)];
    }

    int largest() {
        return sizes[sizeClasses.length() - 1];
    }

    long waitedSum() {
        return count * state.now - submitSum;
    }

    long overtakenSum() {
        return (long) count * (admitted - count) - goneSum;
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
        // Whatever came no earlier and no longer waits has overtaken it.
        return admitted - count - (int) gone[position];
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
