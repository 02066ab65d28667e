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
        int count = 0;
        long sum = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (long[] part : parts) {
            count = Math.addExact(count, part.length);
            for (long value : part) {
                sum += value;
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
        }
        checkArgument(count > 0, "There is no summary of no values");
        double mean = (double) sum / count;
        double squares = 0;
        for (long[] part : parts) {
            for (long value : part) {
                squares += (value - mean) * (value - mean);
            }
        }
        double deviation = count == 1 ? 0 : Math.sqrt(squares / (count - 1));
        double[] quartiles = Quantile.quartiles(parts, count, min, max);
        return new Summary(count, mean, deviation, min, quartiles[0], quartiles[1], quartiles[2], max, sum);
    }
}
