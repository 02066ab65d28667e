package dev.rankscope.core.internal;

import java.util.Arrays;

/** A growing column of ints. */
public final class IntColumn {
    private int[] values = new int[8];
    private int size;

    /** Starts empty. */
    public IntColumn() {}

    public void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, LongColumn.grown(size));
        }
        values[size++] = value;
    }

    public int get(int index) {
        return values[index];
    }

    public void clear() {
        size = 0;
    }

    public int size() {
        return size;
    }

    public int[] toArray() {
        return Arrays.copyOf(values, size);
    }

    /** Returns the values at the given positions. */
    public int[] pick(int[] positions) {
        int[] picked = new int[positions.length];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[positions[i]];
        }
        return picked;
    }
}
