package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;

/** One rank's communication calls, by start time. Times are epoch nanoseconds on its own clock, waiting included. */
public final class Calls implements Serializable {
    /** The sequence number of a call that has none. */
    public static final int UNNUMBERED = Integer.MIN_VALUE;

    private static final long serialVersionUID = 1;

    private final ImmutableList<CallKind> kinds;
    private final int[] kind;
    private final long[] start;
    private final long[] end;
    private final int[] sequence;
    private final int[] step;

    Calls(ImmutableList<CallKind> kinds, int[] kind, long[] start, long[] end, int[] sequence, int[] step) {
        this.kinds = kinds;
        this.kind = kind;
        this.start = start;
        this.end = end;
        this.sequence = sequence;
        this.step = step;
    }

    /** Returns the number of calls. */
    public int size() {
        return start.length;
    }

    /** Returns the distinct kinds of call. */
    public ImmutableList<CallKind> kinds() {
        return kinds;
    }

    /** Returns the position of a call's kind in {@link #kinds}. */
    public int kindIndex(int call) {
        return kind[call];
    }

    /** Returns a call's kind. */
    public CallKind kind(int call) {
        return kinds.get(kind[call]);
    }

    /** Returns when the rank arrived. */
    public long start(int call) {
        return start[call];
    }

    /** Returns when the call ended. */
    public long end(int call) {
        return end[call];
    }

    /** Returns the time from arrival to end. */
    public long duration(int call) {
        return end[call] - start[call];
    }

    /** Returns the number that the profiler gave the call within its group, or {@link #UNNUMBERED}. */
    public int sequence(int call) {
        return sequence[call];
    }

    /** Returns the position in the rank's steps of the one that launched the call, or -1. */
    public int step(int call) {
        return step[call];
    }
}
