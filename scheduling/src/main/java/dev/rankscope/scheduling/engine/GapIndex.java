package dev.rankscope.scheduling.engine;

import com.google.common.primitives.Longs;
import java.util.Arrays;

/**
 * Knows, for each rough size and length, a moment before which a plan has no such gap. Nearly all jobs of a long queue
 * fit no gap before their reservation, and this tells so without a search.
 */
final class GapIndex {
    /** Sizes and lengths are told apart by their exponent and this many further bits. */
    private static final int FINE_BITS = 2;

    private final int lengths;
    private final long[] starts;
    private int[] open = new int[0];

    GapIndex(Workload work) {
        lengths = 1 + rough(Longs.max(work.estimate));
        starts = new long[(1 + rough(work.capacity)) * lengths];
    }

    /** The bits of a float rise with its value. */
    private static int rough(long value) {
        return (Float.floatToRawIntBits((float) Math.max(1, value)) - Float.floatToRawIntBits(1)) >> (23 - FINE_BITS);
    }

    long earliest(int size, long length) {
        return starts[rough(size) * lengths + rough(length)];
    }

    /** Notes each largest rectangle under a step function. */
    void rebuild(long[] times, int[] free, int steps) {
        Arrays.fill(starts, Long.MAX_VALUE);
        open = open.length < steps ? new int[2 * steps] : open;
        int depth = 0;
        for (int step = 0; step <= steps; step++) {
            while (depth > 0 && (step == steps || free[open[depth - 1]] >= free[step])) {
                int height = free[open[--depth]];
                note(height, times[depth == 0 ? 0 : open[depth - 1] + 1], step == steps ? Long.MAX_VALUE : times[step]);
            }
            if (step < steps) {
                open[depth++] = step;
            }
        }
    }

    /** Notes the gaps that may have grown when some steps, of which the fullest had {@code was} free, rose to at most {@code is}. */
    void around(long[] times, int[] free, int steps, int first, int last, int was, int is) {
        int left = first;
        int right = last;
        for (int height = is;
                height > was;
                height = Math.max(left > 0 ? free[left - 1] : 0, right < steps ? free[right] : 0)) {
            while (left > 0 && free[left - 1] >= height) {
                left--;
            }
            while (right < steps && free[right] >= height) {
                right++;
            }
            note(height, times[left], right < steps ? times[right] : Long.MAX_VALUE);
        }
    }

    /** A gap also holds everything that is smaller or shorter. */
    private void note(int size, long start, long end) {
        int longest = Math.min(lengths - 1, rough(end - start));
        for (int row = rough(size) * lengths; row >= 0 && starts[row + longest] > start; row -= lengths) {
            for (int cell = row + longest; cell >= row && starts[cell] > start; cell--) {
                starts[cell] = start;
            }
        }
    }
}
