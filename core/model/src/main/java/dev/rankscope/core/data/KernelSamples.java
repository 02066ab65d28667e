package dev.rankscope.core.data;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableLongArray;
import java.io.Serializable;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A few consecutive runs of each kernel, from one step on. They are enough to compare its timing across ranks, which
 * shows whether it waits for them. Immutable.
 */
public final class KernelSamples implements Serializable {
    static final int RUNS = 32;

    /** A kernel in which a rank waits for long is among this many that take longest. */
    static final int NAMES = 64;

    private static final long serialVersionUID = 1;

    private final ImmutableMap<String, ImmutableLongArray> times;
    private final int step;

    KernelSamples(ImmutableMap<String, ImmutableLongArray> times, int step) {
        this.times = times;
        this.step = step;
    }

    /** Returns the position, among the rank's steps, of the one in which the samples begin; empty without steps. */
    public OptionalInt step() {
        return step < 0 ? OptionalInt.empty() : OptionalInt.of(step);
    }

    /** Returns, for each name, the start and the end of each sampled run in turn. */
    public ImmutableMap<String, ImmutableLongArray> times() {
        return times;
    }

    static long total(long[] times) {
        return IntStream.range(0, times.length / 2)
                .mapToLong(run -> times[2 * run + 1] - times[2 * run])
                .sum();
    }
}
