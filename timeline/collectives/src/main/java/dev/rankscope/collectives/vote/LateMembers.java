package dev.rankscope.collectives.vote;

import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.stream.IntStream;

/** msprof-analyze's test for a member that arrived much later than the others, and so has a short duration. */
final class LateMembers {
    /** Dixon's one-sided critical ratios at 99.5%, in thousandths, for 4 to 100 values. */
    private static final ImmutableIntArray CRITICAL = ImmutableIntArray.of(
            920, 823, 744, 680, 723, 676, 638, 707, 675, 649, 672, 649, 629, 611, 595, 580, 568, 556, 545, 536, 526,
            519, 510, 503, 496, 489, 484, 478, 473, 468, 463, 458, 454, 450, 446, 442, 439, 435, 432, 429, 425, 423,
            420, 417, 414, 412, 409, 407, 405, 402, 400, 398, 396, 394, 392, 391, 388, 387, 385, 383, 382, 380, 379,
            377, 376, 374, 372, 371, 370, 368, 368, 366, 365, 364, 363, 361, 360, 359, 358, 356, 356, 355, 353, 352,
            352, 351, 350, 349, 348, 347, 346, 345, 344, 344, 343, 341, 341);

    static final int FEWEST = 4;

    private static final int[] NOBODY = {};

    private LateMembers() {}

    /** Returns the positions that get a vote among at least four durations. {@code spare} is as long, and is overwritten. */
    static int[] in(long[] durations, long[] spare) {
        return durations.length < FEWEST + CRITICAL.length() ? dixon(durations, spare) : threeSigma(durations);
    }

    private static int[] dixon(long[] durations, long[] sorted) {
        int n = durations.length;
        System.arraycopy(durations, 0, sorted, 0, n);
        Arrays.sort(sorted);
        int distinct = 1;
        for (int i = 1; i < n && distinct < FEWEST; i++) {
            distinct += sorted[i] != sorted[i - 1] ? 1 : 0;
        }
        long gap = sorted[n <= 10 ? 1 : 2] - sorted[0];
        long range = sorted[n <= 7 ? n - 1 : n <= 13 ? n - 2 : n - 3] - sorted[0];
        return distinct == FEWEST && 1000 * gap > CRITICAL.get(n - FEWEST) * range
                ? new int[] {Longs.indexOf(durations, sorted[0])}
                : NOBODY;
    }

    private static int[] threeSigma(long[] durations) {
        double sum = 0;
        for (long duration : durations) {
            sum += (double) duration;
        }
        double mean = sum / durations.length;
        double squares = 0;
        for (long duration : durations) {
            squares += (duration - mean) * (duration - mean);
        }
        double reach = 3 * Math.sqrt(squares / durations.length);
        long min = Longs.min(durations);
        if (min < mean - reach) {
            return IntStream.range(0, durations.length)
                    .filter(i -> durations[i] < mean - reach)
                    .toArray();
        }
        return Longs.max(durations) > mean + reach ? new int[] {Longs.indexOf(durations, min)} : NOBODY;
    }
}
