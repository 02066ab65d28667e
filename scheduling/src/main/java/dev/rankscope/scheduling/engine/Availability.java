package dev.rankscope.scheduling.engine;

import com.google.common.base.Suppliers;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The free processors over future time, as a step function whose last step never ends. */
final class Availability {
    /** With fewer steps, going through them all is quicker than keeping an index of the gaps. */
    private static final int MANY_STEPS = 128;

    private final Supplier<GapIndex> index;
    private @Nullable GapIndex gaps;
    private long[] times = new long[4];
    private int[] free = new int[4];
    private int steps = 1;

    Availability(Workload work) {
        free[0] = work.capacity;
        index = Suppliers.memoize(() -> new GapIndex(work));
    }

    /** Drops the past, and joins equal steps. */
    void advance(long now) {
        int kept = 0;
        for (int step = near(0, now); step < steps; step++) {
            if (kept == 0 || free[step] != free[kept - 1]) {
                times[kept] = times[step];
                free[kept++] = free[step];
            }
        }
        steps = kept;
        times[0] = now;
        gaps = null;
    }

    /** Prepares for many calls of {@link #earliest}. */
    void indexGaps() {
        if (steps >= MANY_STEPS) {
            gaps = index.get();
            gaps.rebuild(times, free, steps);
        }
    }

    long start(int step) {
        return times[step];
    }

    /** Returns the step that holds a moment, looking outwards from one that is likely to be close. */
    int near(int guess, long time) {
        int step = Math.min(guess, steps - 1);
        while (times[step] > time) {
            step--;
        }
        while (step + 1 < steps && times[step + 1] <= time) {
            step++;
        }
        return step;
    }

    /** Returns the first step at which a new job can start. */
    int earliest(int size, long length) {
        int found = gapBefore(0, steps, size, length);
        return found < steps ? found : runInto(steps, size);
    }

    /** Returns the first step at which a job can start that has its processors from the step {@code held} on. */
    int earliest(int size, long length, int held) {
        int slid = runInto(held, size);
        long from = gaps == null ? times[0] : gaps.earliest(size, length);
        if (from >= times[slid]) {
            return slid;
        }
        int found = Arrays.binarySearch(times, 0, slid, from);
        return gapBefore(found >= 0 ? found : -found - 2, slid, size, length);
    }

    /** Returns where the steps begin that have room without a break up to {@code end}. */
    private int runInto(int end, int size) {
        int step = end;
        while (step > 0 && free[step - 1] >= size) {
            step--;
        }
        return step;
    }

    /** Returns the first gap that is long enough and closes before {@code end}, or else {@code end}. */
    private int gapBefore(int from, int end, int size, long length) {
        for (int step = from; step < end; step++) {
            if (free[step] >= size) {
                int first = step;
                while (step < end && free[step] >= size) {
                    step++;
                }
                if (step < end && times[step] - times[first] >= length) {
                    return first;
                }
            }
        }
        return end;
    }

    /** Frees processors between two moments, or takes them if the number is negative. {@code guess} is a step near the first. */
    void add(int guess, long from, long to, int processors) {
        if (from < to) {
            int first = split(guess, from);
            int last = split(first, to);
            int least = Integer.MAX_VALUE;
            int most = 0;
            for (int step = first; step < last; step++) {
                least = Math.min(least, free[step]);
                free[step] += processors;
                most = Math.max(most, free[step]);
            }
            if (gaps != null && processors > 0) {
                gaps.around(times, free, steps, first, last, least, most);
            }
        }
    }

    /** Returns the step that starts at a moment, making one if need be. */
    int split(int guess, long time) {
        int step = near(guess, time);
        if (times[step] == time) {
            return step;
        }
        if (steps == times.length) {
            times = Arrays.copyOf(times, 2 * steps);
            free = Arrays.copyOf(free, 2 * steps);
        }
        System.arraycopy(times, step, times, step + 1, steps - step);
        System.arraycopy(free, step, free, step + 1, steps++ - step);
        times[step + 1] = time;
        return step + 1;
    }
}
