package dev.rankscope.core.data;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.primitives.Longs;
import dev.rankscope.core.internal.Order;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Disjoint half-open stretches of time, in order. */
public final class Intervals implements Serializable {
    private static final long serialVersionUID = 1;

    /** No time at all. */
    public static final Intervals NONE = new Intervals(new long[0], new long[0]);

    private final long[] starts;
    private final long[] ends;

    private Intervals(long[] starts, long[] ends) {
        this.starts = starts;
        this.ends = ends;
    }

    /** Returns the time that any of {@code count} stretches covers. They may overlap, in any order. */
    public static Intervals union(int count, IntToLongFunction start, IntToLongFunction end) {
        long[] starts = new long[count];
        long[] ends = new long[count];
        int size = 0;
        for (int i = 0; i < count; i++) {
            long from = start.applyAsLong(i);
            long to = end.applyAsLong(i);
            if (size > 0 && from < starts[size - 1]) {
                int[] order = Order.by(count, start);
                return union(count, k -> start.applyAsLong(order[k]), k -> end.applyAsLong(order[k]));
            } else if (size > 0 && from <= ends[size - 1]) {
                ends[size - 1] = Math.max(to, ends[size - 1]);
            } else if (to > from) {
                starts[size] = from;
                ends[size++] = to;
            }
        }
        return size == count
                ? new Intervals(starts, ends)
                : new Intervals(Arrays.copyOf(starts, size), Arrays.copyOf(ends, size));
    }

    /** Returns the time that any of the parts covers. */
    public static Intervals union(List<Intervals> parts) {
        long[] starts = Longs.concat(parts.stream().map(part -> part.starts).toArray(long[][]::new));
        long[] ends = Longs.concat(parts.stream().map(part -> part.ends).toArray(long[][]::new));
        return union(starts.length, i -> starts[i], i -> ends[i]);
    }

    /** Returns the time that is in these intervals and not in the others. */
    public Intervals minus(Intervals other) {
        if (size() == 0 || other.size() == 0) {
            return this;
        }
        LongArrayList keptStarts = new LongArrayList();
        LongArrayList keptEnds = new LongArrayList();
        int cut = other.firstAfter(starts[0]);
        for (int i = 0; i < size(); i++) {
            long from = starts[i];
            while (from < ends[i]) {
                while (cut < other.size() && other.ends[cut] <= from) {
                    cut++;
                }
                long to = cut < other.size() ? Math.min(ends[i], other.starts[cut]) : ends[i];
                if (to > from) {
                    keptStarts.add(from);
                    keptEnds.add(to);
                }
                from = to == ends[i] ? to : other.ends[cut];
            }
        }
        return new Intervals(keptStarts.toArray(), keptEnds.toArray());
    }

    /** Returns the number of stretches. */
    public int size() {
        return starts.length;
    }

    /** Returns where a stretch starts. */
    public long start(int index) {
        return starts[index];
    }

    /** Returns where a stretch ends. */
    public long end(int index) {
        return ends[index];
    }

    /** Returns the position of the first stretch that ends after a moment, or {@link #size} if none does. */
    public int firstAfter(long time) {
        int found = Arrays.binarySearch(ends, time);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** Returns how much of the time from {@code from} to {@code to} is covered. */
    public long lengthWithin(long from, long to) {
        long length = 0;
        for (int i = firstAfter(from); i < starts.length && starts[i] < to && from < to; i++) {
            length += Math.min(to, ends[i]) - Math.max(from, starts[i]);
        }
        return length;
    }
}
