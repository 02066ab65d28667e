package dev.rankscope.core.internal;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;

/**
 * The one definition of a quantile: linear interpolation at position q(n - 1) of the sorted values, as in NumPy and
 * Guava. The first quartile of 10, 20, 30 and 40 is 17.5. Longs are selected in place, since a job has millions.
 */
public final class Quantile {
    private static final int BUCKETS = 64 * 64;

    private Quantile() {}

    /** Returns the interpolated quantile {@code q} of at least one value. */
    public static double of(double[] values, double q) {
        // Guava's selection takes quadratic time on equal values, so the doubles are selected as longs of the same
        // order.
        long[] keys = new long[values.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = flipped(Double.doubleToLongBits(values[i]));
        }
        double position = q * (keys.length - 1);
        double below = Double.longBitsToDouble(flipped(Order.select(keys, (int) position)));
        double above = Double.longBitsToDouble(flipped(next(keys, (int) position)));
        return position == (int) position || above == below
                ? below
                : below + (position - (int) position) * (above - below);
    }

    private static long flipped(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    /** Returns the value that follows a selected one in order. */
    private static long next(long[] values, int index) {
        long above = index + 1 < values.length ? Long.MAX_VALUE : values[index];
        for (int i = index + 1; i < values.length; i++) {
            above = Math.min(above, values[i]);
        }
        return above;
    }

    /** Returns the interpolated quantile {@code q} of at least one value, and reorders them. */
    public static double of(long[] values, double q) {
        return at(values, q * (values.length - 1));
    }

    private static double at(long[] values, double position) {
        int index = (int) position;
        long below = Order.select(values, index);
        return below + (position - index) * (next(values, index) - below);
    }

    /** Returns the three interpolated quartiles of {@code count} values from {@code min} to {@code max}, and leaves them as they are. */
    public static double[] quartiles(List<long[]> parts, int count, long min, long max) {
        if (count < BUCKETS || max - min < 0) {
            long[] work = Longs.concat(parts.toArray(long[][]::new));
            return new double[] {of(work, 0.25), of(work, 0.5), of(work, 0.75)};
        }
        // Counting has no branches to mispredict, and leaves only a few buckets to select from.
        int[] before = new int[BUCKETS + 1];
        parts.forEach(part -> count(part, min, before));
        for (int i = 0; i < BUCKETS; i++) {
            before[i + 1] += before[i];
        }
        // Each quartile lies between two neighbouring values; their buckets get a place in one short array.
        int[] place = new int[BUCKETS];
        Arrays.fill(place, -1);
        double[] positions = new double[3];
        int kept = 0;
        for (int q = 0; q < 3; q++) {
            double position = (q + 1) * (count - 1L) / 4.0;
            for (int next = 0; next < 2; next++) {
                int bucket = Order.floor(BUCKETS, i -> before[i], (long) position + next);
                if (place[bucket] < 0) {
                    place[bucket] = kept;
                    kept += before[bucket + 1] - before[bucket];
                }
            }
            int bucket = Order.floor(BUCKETS, i -> before[i], (long) position);
            positions[q] = place[bucket] + position - before[bucket];
        }
        long[] near = new long[kept];
        int filled = 0;
        for (long[] part : parts) {
            filled = gather(part, min, place, near, filled);
        }
        return new double[] {at(near, positions[0]), at(near, positions[1]), at(near, positions[2])};
    }

    private static void count(long[] values, long min, int[] before) {
        for (long value : values) {
            before[bucket(value - min) + 1]++;
        }
    }

    private static int gather(long[] values, long min, int[] place, long[] near, int from) {
        int count = from;
        for (long value : values) {
            if (place[bucket(value - min)] >= 0) {
                near[count++] = value;
            }
        }
        return count;
    }

    /** Returns one of 64 buckets for each power of two, in order of size: a double's exponent and first six bits. */
    private static int bucket(long value) {
        return (int) (Double.doubleToRawLongBits(value + 1.0) >>> 46) - (Double.MAX_EXPONENT << 6);
    }

    /** Returns the lower of the two middle values, and reorders them. It is exact where a double is not, as for a clock offset. */
    public static long lowerMedian(long[] values) {
        return Order.select(values, (values.length - 1) / 2);
    }
}
