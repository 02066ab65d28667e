package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.SchedulingPass;
import dev.rankscope.scheduling.StartRule;
import java.util.Arrays;

/** Conservative backfilling, with the processors in use over future time as a step function. */
public final class Conservative implements StartRule {
    private long[] times = {0, 0, 0, 0};
    private int[] used = new int[4];
    private int steps = 1;
    private long[] reserved = new long[0];
    private int known;

    @Override
    public StartRule forReplay() {
        return new Conservative();
    }

    @Override
    public void startJobs(SchedulingPass pass) {
        Dispatcher dispatcher = (Dispatcher) pass;
        if (dispatcher.onNodes().isPresent()) {
            dispatcher.onNodes().get().pass(dispatcher.ordered(job -> true), NodeBackfill.Plan.EXACT, job -> true);
            return;
        }
        ClusterState state = dispatcher.state;
        Workload work = state.work;
        reserved = reserved.length == 0 ? new long[work.count()] : reserved;
        forgetBefore(state.now);
        for (int i = 0; i < dispatcher.ended.size(); i++) {
            int job = dispatcher.ended.get(i);
            add(state.now, state.start[job] + work.estimate[job], -work.size[job]);
        }
        int[] queue = dispatcher.ordered(job -> true);
        for (int job : queue) {
            if (job < known && dispatcher.ended.size() > 0) {
                long start = earliest(work, job, reserved[job]);
                if (start < reserved[job]) {
                    add(reserved[job], reserved[job] + work.estimate[job], -work.size[job]);
                    reserve(work, job, start);
                }
            }
        }
        for (int job : queue) {
            if (job >= known) {
                reserve(work, job, earliest(work, job, Long.MAX_VALUE));
            }
        }
        known = state.admitted;
        for (int job : queue) {
            if (reserved[job] == state.now) {
                dispatcher.begin(job);
            } else {
                dispatcher.wakeAt(reserved[job]);
            }
        }
    }

    /** Returns when a job can start. From {@code held} on it has its processors already. */
    private long earliest(Workload work, int job, long held) {
        int room = work.capacity - work.size[job];
        int found = Arrays.binarySearch(times, 0, steps, held);
        int end = found >= 0 ? found : -found - 1;
        int step = 0;
        while (true) {
            // A long queue leaves few gaps, so nearly all time goes into this bare loop.
            while (step < end && used[step] > room) {
                step++;
            }
            if (step == end) {
                return held;
            }
            long start = times[step];
            while (step < end && used[step] <= room) {
                step++;
            }
            if (step == end || times[step] >= start + work.estimate[job]) {
                return start;
            }
        }
    }

    private void reserve(Workload work, int job, long start) {
        reserved[job] = start;
        add(start, start + work.estimate[job], work.size[job]);
    }

    private void add(long from, long to, int processors) {
        if (from < to) {
            int first = split(from);
            int last = split(to);
            for (int i = first; i < last; i++) {
                used[i] += processors;
            }
            for (int edge : new int[] {last, first}) {
                if (edge > 0 && used[edge] == used[edge - 1]) {
                    shift(edge + 1, edge);
                }
            }
        }
    }

    /** Returns the position of a step that starts at a time, making one if need be. */
    private int split(long time) {
        int found = Arrays.binarySearch(times, 0, steps, time);
        if (found >= 0) {
            return found;
        }
        int at = -found - 1;
        shift(at - 1, at);
        times[at] = time;
        return at;
    }

    private void forgetBefore(long now) {
        shift(split(now), 0);
    }

    private void shift(int from, int to) {
        if (steps == times.length) {
            times = Arrays.copyOf(times, 2 * steps);
            used = Arrays.copyOf(used, 2 * steps);
        }
        System.arraycopy(times, from, times, to, steps - from);
        System.arraycopy(used, from, used, to, steps - from);
        steps += to - from;
    }
}
