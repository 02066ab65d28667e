package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.core.internal.Order;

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
        checkArgument(values.length > 0, "There is no summary of no values");
        long sum = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (long value : values) {
            sum += value;
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        double mean = (double) sum / values.length;
        double squares = 0;
        for (long value : values) {
            squares += (value - mean) * (value - mean);
        }
        double deviation = values.length == 1 ? 0 : Math.sqrt(squares / (values.length - 1));
        double[] quartiles = Order.quartiles(values, min, max);
        return new Summary(values.length, mean, deviation, min, quartiles[0], quartiles[1], quartiles[2], max, sum);
    }
}
