package dev.rankscope.core.internal;

import com.carrotsearch.hppc.sorting.IndirectSort;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;

/** Sorting and selection on primitive columns. */
public final class Order {
    private static final int BUCKETS = 64 * 64;

    private Order() {}

    /** Returns the positions 0 to {@code size - 1} by ascending key; ties keep their order. */
    public static int[] by(int size, IntToLongFunction key) {
        int[] order = new int[size];
        long previous = Long.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            long next = key.applyAsLong(i);
            if (next < previous) {
                return by(size, (int a, int b) -> Long.compare(key.applyAsLong(a), key.applyAsLong(b)));
            }
            order[i] = i;
            previous = next;
        }
        return order;
    }

    /** Returns the positions 0 to {@code size - 1} in a stable order. Sorted input takes linear time. */
    public static int[] by(int size, IntBinaryOperator compare) {
        int[] order = new int[size];
        for (int i = 0; i < size; i++) {
            if (i > 0 && compare.applyAsInt(i - 1, i) > 0) {
                return IndirectSort.mergesort(0, size, compare);
            }
            order[i] = i;
        }
        return order;
    }

    /** Returns the last position whose key is at most {@code limit}, or -1. Keys must ascend. */
    public static int floor(int size, IntToLongFunction key, long limit) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (key.applyAsLong(middle) <= limit) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }

    /** Returns the interpolated quantile {@code q} of at least one value, and reorders them. */
    public static double quantile(long[] values, double q) {
        return at(values, q * (values.length - 1));
    }

    private static double at(long[] values, double position) {
        int index = (int) position;
        long below = select(values, index);
        long above = index + 1 < values.length ? Long.MAX_VALUE : below;
        for (int i = index + 1; i < values.length; i++) {
            above = Math.min(above, values[i]);
        }
        return below + (position - index) * (above - below);
    }

    /** Returns the three interpolated quartiles of {@code count} values from {@code min} to {@code max}, and leaves them as they are. */
    public static double[] quartiles(List<long[]> parts, int count, long min, long max) {
        if (count < BUCKETS || max - min < 0) {
            long[] work = Longs.concat(parts.toArray(long[][]::new));
            return new double[] {quantile(work, 0.25), quantile(work, 0.5), quantile(work, 0.75)};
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
                int bucket = floor(BUCKETS, i -> before[i], (long) position + next);
                if (place[bucket] < 0) {
                    place[bucket] = kept;
                    kept += before[bucket + 1] - before[bucket];
                }
            }
            int bucket = floor(BUCKETS, i -> before[i], (long) position);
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

    /** Returns the median of at least one value, the lower one of an even number, and reorders them. */
    public static long median(long[] values) {
        return select(values, (values.length - 1) / 2);
    }

    /** Moves the value of the given rank to that position, smaller ones before it, and returns it. */
    public static long select(long[] values, int rank) {
        int from = 0;
        int to = values.length - 1;
        for (int round = 0; to - from > 8 && round < 64; round++) {
            long pivot = values[from + (int) ((to - from) * (round % 2 == 0 ? 0.5 : 0.382))];
            int left = from;
            int right = to;
            while (left <= right) {
                while (values[left] < pivot) {
                    left++;
                }
                while (values[right] > pivot) {
                    right--;
                }
                if (left <= right) {
                    long swapped = values[left];
                    values[left++] = values[right];
                    values[right--] = swapped;
                }
            }
            if (rank <= right) {
                to = right;
            } else if (rank >= left) {
                from = left;
            } else {
                return values[rank];
            }
        }
        Arrays.sort(values, from, to + 1);
        return values[rank];
    }
}
