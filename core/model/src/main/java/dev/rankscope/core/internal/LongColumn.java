package dev.rankscope.core.internal;

import java.util.Arrays;

/** A growing column of longs. */
public final class LongColumn {
    private long[] values = new long[8];
    private int size;

    /** Starts empty. */
    public LongColumn() {}

    public void add(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, grown(size));
        }
        values[size++] = value;
    }

    /** Small columns grow in few leaps, to spare copies; large ones gently, to spare memory. */
    static int grown(int size) {
        return size < 1 << 15 ? 4 * size : size + size / 2;
    }

    public long get(int index) {
        return values[index];
    }

    public void set(int index, long value) {
        values[index] = value;
    }

    public int size() {
        return size;
    }

    public long[] toArray() {
        return Arrays.copyOf(values, size);
    }

    /** Returns the values at the given positions. */
    public long[] pick(int[] positions) {
        long[] picked = new long[positions.length];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[positions[i]];
        }
        return picked;
    }
}
