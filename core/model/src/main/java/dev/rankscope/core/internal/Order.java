package dev.rankscope.core.internal;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;

/** Sorting and selection on primitive columns. */
public final class Order {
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
