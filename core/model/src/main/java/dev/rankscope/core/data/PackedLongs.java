package dev.rankscope.core.data;

import java.io.Serializable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column that takes no memory for each row if all its values are equal, and half the usual if they fit an int. */
final class PackedLongs implements Serializable {
    private static final long serialVersionUID = 1;

    private final long constant;
    private final int @Nullable [] narrow;
    private final long @Nullable [] wide;

    /** Takes over the array. */
    PackedLongs(long[] values) {
        constant = values.length == 0 ? 0 : values[0];
        boolean equal = true;
        boolean small = true;
        for (long value : values) {
            equal &= value == constant;
            small &= value == (int) value;
        }
        narrow = !equal && small ? narrowed(values) : null;
        wide = !equal && !small ? values : null;
    }

    private static int[] narrowed(long[] values) {
        int[] narrow = new int[values.length];
        for (int i = 0; i < values.length; i++) {
            narrow[i] = (int) values[i];
        }
        return narrow;
    }

    long get(int row) {
        return narrow != null ? narrow[row] : wide != null ? wide[row] : constant;
    }

    /** Returns the first of so many rows whose value is positive, or 0 if none is. */
    int firstPositive(int rows) {
        return narrow == null && wide == null
                ? 0
                : IntStream.range(0, rows)
                        .filter(row -> get(row) > 0)
                        .findFirst()
                        .orElse(0);
    }
}
