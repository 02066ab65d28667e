package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;
import java.util.BitSet;

/** One rank's host slices by start time, the longer first on a tie. They include at least those asked for. */
public final class Slices implements Serializable {
    private static final long serialVersionUID = 1;

    private final ImmutableList<String> names;
    private final int[] name;
    private final int[] thread;
    private final long[] start;
    private final long[] end;
    private final long[] sequence;
    private final BitSet outermost;

    Slices(
            ImmutableList<String> names,
            int[] name,
            int[] thread,
            long[] start,
            long[] end,
            long[] sequence,
            BitSet outermost) {
        this.names = names;
        this.name = name;
        this.thread = thread;
        this.start = start;
        this.end = end;
        this.sequence = sequence;
        this.outermost = outermost;
    }

    /** Returns the number of slices. */
    public int size() {
        return start.length;
    }

    /** Returns the distinct names. */
    public ImmutableList<String> names() {
        return names;
    }

    /** Returns the position of a slice's name in {@link #names}. */
    public int nameIndex(int slice) {
        return name[slice];
    }

    /** Returns a slice's name. */
    public String name(int slice) {
        return names.get(name[slice]);
    }

    /** Returns a small number that slices of one thread share. */
    public int thread(int slice) {
        return thread[slice];
    }

    /** Returns when a slice starts, in epoch nanoseconds. */
    public long start(int slice) {
        return start[slice];
    }

    /** Returns when a slice ends. */
    public long end(int slice) {
        return end[slice];
    }

    /** Returns the number that ties a forward operator to its backward one, or -1. */
    public long sequence(int slice) {
        return sequence[slice];
    }

    /** Returns whether a slice is an operator inside no other operator. Ranges around it do not count. */
    public boolean isOutermostOperator(int slice) {
        return outermost.get(slice);
    }
}
