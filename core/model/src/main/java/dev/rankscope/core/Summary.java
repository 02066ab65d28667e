package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.core.internal.Quantile;
import java.util.List;

/**
 * The distribution of some durations, in nanoseconds.
 *
 * <p>The deviation is the sample one, and 0 for a single value. Quartiles interpolate linearly: the first quartile of
 * 10, 20, 30 and 40 is 17.5.
 */
public record Summary(
        long count, double mean, double deviation, long min, double q1, double median, double q3, long max, long sum) {

    /**
     * Summarises values, which it leaves as they are. Takes linear time.
     *
     * @throws IllegalArgumentException if there are none
     */
    public static Summary of(long... values) {
        return pooled(List.of(values));
    }

    /**
     * Summarises the values of several arrays together, and leaves them as they are. Takes linear time.
     *
     * @throws IllegalArgumentException if there are none
     */
    public static Summary pooled(List<long[]> parts) {
        Moments all = new Moments();
        parts.forEach(all::add);
        int count = all.count;
        long sum = all.sum;
        long min = all.min;
        long max = all.max;
        checkArgument(count > 0, "There is no summary of no values");
        double mean = (double) sum / count;
        double squares = 0;
        for (long[] part : parts) {
            squares = addSquares(part, mean, squares);
        }
        double deviation = count == 1 ? 0 : Math.sqrt(squares / (count - 1));
        double[] quartiles = Quantile.quartiles(parts, count, min, max);
        return new Summary(count, mean, deviation, min, quartiles[0], quartiles[1], quartiles[2], max, sum);
    }

    // A method for each array is compiled once and soon, where a loop over all would be compiled anew for each entry
    // point.
    private static double addSquares(long[] values, double mean, double before) {
        double squares = before;
        for (long value : values) {
            squares += (value - mean) * (value - mean);
        }
        return squares;
    }

    private static final class Moments {
        int count;
        long sum;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;

        void add(long[] values) {
            count = Math.addExact(count, values.length);
            for (long value : values) {
                sum += value;
                if (value < min) {
                    min = value;
                }
                if (value > max) {
                    max = value;
                }
            }
        }
    }
}
