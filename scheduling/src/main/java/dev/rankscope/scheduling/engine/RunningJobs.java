package dev.rankscope.scheduling.engine;

import java.util.Arrays;

/** The running jobs, kept in order of their expected end, which policies see, and of their real end, which they do not. */
final class RunningJobs {
    private final ClusterState state;
    private final ByTime expected = new ByTime();
    private final ByTime real = new ByTime();

    /** Jobs by descending time, so that the soonest leaves without a shift. */
    private static final class ByTime {
        long[] times = new long[16];
        int[] jobs = new int[16];
        int count;

        /** Returns the first position whose time is at most this one. */
        int find(long time) {
            int low = 0;
            int high = count;
            while (low < high) {
                int middle = (low + high) >>> 1;
                low = times[middle] > time ? middle + 1 : low;
                high = times[middle] > time ? high : middle;
            }
            return low;
        }

        void add(long time, int job) {
            if (count == jobs.length) {
                times = Arrays.copyOf(times, 2 * count);
                jobs = Arrays.copyOf(jobs, 2 * count);
            }
            int at = find(time);
            move(at, at + 1);
            times[at] = time;
            jobs[at] = job;
        }

        void remove(long time, int job) {
            int at = find(time - 1) - 1;
            while (jobs[at] != job) {
                at--;
            }
            move(at + 1, at);
        }

        private void move(int from, int to) {
            System.arraycopy(times, from, times, to, count - from);
            System.arraycopy(jobs, from, jobs, to, count - from);
            count += to - from;
        }
    }

    RunningJobs(ClusterState state) {
        this.state = state;
    }

    void add(int job) {
        expected.add(state.now + state.work.estimate[job], job);
        real.add(state.now + state.work.run[job], job);
    }

    long nextEnd() {
        return real.count == 0 ? Long.MAX_VALUE : real.times[real.count - 1];
    }

    /** Removes and returns the job that ends first. */
    int removeNext() {
        int job = real.jobs[--real.count];
        expected.remove(state.start[job] + state.work.estimate[job], job);
        return job;
    }

    int count() {
        return expected.count;
    }

    /** Returns the job that is the n-th expected to end. */
    int job(int n) {
        return expected.jobs[expected.count - 1 - n];
    }

    long expectedEnd(int n) {
        return expected.times[expected.count - 1 - n];
    }

    boolean isExpectedToEnd(long time) {
        int at = expected.find(time);
        return at < expected.count && expected.times[at] == time;
    }
}
