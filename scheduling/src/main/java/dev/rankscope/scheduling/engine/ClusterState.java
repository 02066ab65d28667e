package dev.rankscope.scheduling.engine;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Who waits and who has run, at one moment. Jobs are positions in the workload. */
public final class ClusterState {
    public static final int NONE = -1;

    final Workload work;
    final Machine machine;
    final long[] start;
    long now;
    int free;
    int admitted;
    int waiting;
    int users;

    /** The waiting jobs as a list in arrival order. Position {@code count} is its sentinel. */
    private final int[] next;

    private final int[] previous;
    private final int[] submissions;
    private final int[] running;

    /** Each user's finished seconds, less the starts of those still running. */
    private final long[] seconds;

    /** Starts and ends in order, as twice the job plus one for an end. */
    private final IntArrayList history = new IntArrayList();

    /** The jobs that have left the queue, in that order. */
    final IntArrayList departures = new IntArrayList();

    final boolean[] queued;

    private final LongObjectHashMap<Usage> usages = new LongObjectHashMap<>();

    ClusterState(Workload work, Machine machine) {
        this.work = work;
        this.machine = machine;
        int count = work.count();
        start = new long[count];
        queued = new boolean[count];
        Arrays.fill(start, NONE);
        free = work.capacity;
        next = new int[count + 1];
        previous = new int[count + 1];
        next[count] = count;
        previous[count] = count;
        submissions = new int[work.users.size()];
        running = new int[submissions.length];
        seconds = new long[submissions.length];
    }

    /** Returns the state as a pass at {@code time} finds it, given each job's start or {@link #NONE}. */
    public static ClusterState at(Workload work, long[] starts, long time, boolean beforePass) {
        ClusterState state = new ClusterState(work, new Pool(work));
        state.now = time;
        state.admit();
        int[] events = IntStream.range(0, 2 * state.admitted)
                .filter(event -> starts[event / 2] != NONE
                        && starts[event / 2] < time + (beforePass ? 0 : 1)
                        && (event % 2 == 0 || starts[event / 2] + work.run[event / 2] <= time))
                .toArray();
        IntToLongFunction when = i -> starts[events[i] / 2] + events[i] % 2 * work.run[events[i] / 2];
        for (int i : Order.by(events.length, when)) {
            state.now = when.applyAsLong(i);
            if (events[i] % 2 == 0) {
                state.begin(events[i] / 2);
            } else {
                state.end(events[i] / 2);
            }
        }
        state.now = time;
        return state;
    }

    /** Queues the jobs that have arrived by now. */
    void admit() {
        int sentinel = work.count();
        for (; admitted < sentinel && work.submit[admitted] <= now; admitted++) {
            if (!machine.admits(admitted)) {
                continue;
            }
            previous[admitted] = previous[sentinel];
            next[admitted] = sentinel;
            next[previous[sentinel]] = admitted;
            previous[sentinel] = admitted;
            waiting++;
            queued[admitted] = true;
            users += submissions[work.user[admitted]]++ == 0 ? 1 : 0;
        }
    }

    void leaveQueue(int job) {
        next[previous[job]] = next[job];
        previous[next[job]] = previous[job];
        waiting--;
        queued[job] = false;
        departures.add(job);
    }

    void begin(int job) {
        leaveQueue(job);
        machine.take(job, now);
        start[job] = now;
        free -= work.size[job];
        running[work.user[job]]++;
        seconds[work.user[job]] -= now;
        history.add(2 * job);
    }

    void end(int job) {
        machine.release(job);
        free += work.size[job];
        running[work.user[job]]--;
        seconds[work.user[job]] += now;
        history.add(2 * job + 1);
    }

    /** Returns whether a job fits, and either ends within {@code window} or needs at most {@code extra}. */
    boolean mayPass(int job, long window, int extra) {
        return (work.estimate[job] <= window || work.size[job] <= extra) && machine.fits(job);
    }

    int first() {
        return after(work.count());
    }

    /** Returns the next waiting job, or {@link #NONE}. It also works for a job that has just begun. */
    int after(int job) {
        return next[job] == work.count() ? NONE : next[job];
    }

    int submissions(int user) {
        return submissions[user];
    }

    long seconds(int user) {
        return seconds[user] + running[user] * now;
    }

    /** Returns a user's share of all processor time, with past use halved every so many seconds. */
    double usageShare(int user, long halfLife) {
        Usage usage = usages.get(halfLife);
        if (usage == null) {
            usage = new Usage(halfLife);
            usages.put(halfLife, usage);
        }
        usage.catchUp();
        double total = usage.of(submissions.length, now);
        return total > 0 ? usage.of(user, now) / total : 0;
    }

    /** Decayed use for each user, and in the last place for all. */
    private final class Usage {
        private final double decay;
        private final double[] used = new double[submissions.length + 1];
        private final long[] held = new long[used.length];
        private final long[] since = new long[used.length];
        private int seen;

        Usage(long halfLife) {
            decay = Math.log(2) / halfLife;
        }

        void catchUp() {
            for (; seen < history.size(); seen++) {
                int job = history.get(seen) / 2;
                boolean ends = history.get(seen) % 2 == 1;
                long time = start[job] + (ends ? work.run[job] : 0);
                for (int who : new int[] {work.user[job], submissions.length}) {
                    used[who] = of(who, time);
                    since[who] = time;
                    held[who] += ends ? -work.size[job] : work.size[job];
                }
            }
        }

        double of(int who, long time) {
            double kept = Math.exp(-decay * (time - since[who]));
            return used[who] * kept + held[who] * (1 - kept) / decay;
        }
    }
}
