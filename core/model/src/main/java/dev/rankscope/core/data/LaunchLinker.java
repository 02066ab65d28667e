package dev.rankscope.core.data;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.google.common.collect.ImmutableList;
import java.util.BitSet;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Ties device work to the runtime call that launched it, which may come anywhere in a trace. */
final class LaunchLinker {
    /** A profiler that records launches loses few, so this share of them is known. */
    private static final double KNOWN_LAUNCHES = 0.9;

    private final LongIntHashMap byCorrelation = new LongIntHashMap();
    private final LongArrayList thread = new LongArrayList();
    private final LongArrayList time = new LongArrayList();
    private final BitSet graphs = new BitSet();
    private final IntArrayList slice = new IntArrayList();

    /** The launches of some events, as their reader gave them. */
    static final class Column {
        private static final ImmutableList<Launch.Form> FORMS = ImmutableList.copyOf(Launch.Form.values());

        private final ByteArrayList form = new ByteArrayList();
        private final LongArrayList value = new LongArrayList();

        void add(Launch launch) {
            form.add((byte) (launch.form == Launch.Form.UNKNOWN ? 0 : launch.form == Launch.Form.TIME ? 1 : 2));
            value.add(launch.value);
        }

        Launch get(int row) {
            return new Launch(FORMS.get(form.get(row)), value.get(row));
        }
    }

    /** {@code sliceRow} is the call's row in the log of slices, or -1 if it is not kept as one. */
    void add(long correlation, long threadId, long start, int sliceRow, boolean graph) {
        if (correlation < 0) {
            return;
        }
        byCorrelation.put(correlation, time.size());
        graphs.set(time.size(), graph);
        thread.add(threadId);
        time.add(start);
        slice.add(sliceRow);
    }

    /** Returns when work was launched, or {@code otherwise}. */
    long time(Launch launch, long otherwise) {
        int found = find(launch);
        return found >= 0 ? time.get(found) : launch.form == Launch.Form.TIME ? launch.value : otherwise;
    }

    OptionalLong thread(Launch launch) {
        int found = find(launch);
        return found < 0 ? OptionalLong.empty() : OptionalLong.of(thread.get(found));
    }

    /** Returns the row of the launching call in the log of slices, or -1. */
    int slice(Launch launch) {
        int found = find(launch);
        return found < 0 ? -1 : slice.get(found);
    }

    /** Returns whether work is replayed from a CUDA graph. */
    boolean isGraph(Launch launch) {
        int found = find(launch);
        return found >= 0 && graphs.get(found);
    }

    private int find(Launch launch) {
        return launch.form == Launch.Form.CORRELATION ? byCorrelation.getOrDefault(launch.value, -1) : -1;
    }

    /**
     * Returns how many of some events, in order of time, were launched before the capture began, and so in none of its steps.
     * They are those before the first known launch, if nearly all later launches are known.
     */
    static int backlog(int events, IntPredicate hasLaunch) {
        int first = IntStream.range(0, events).filter(hasLaunch).findFirst().orElse(0);
        return first > 0
                        && IntStream.range(first, events).filter(hasLaunch).count() >= KNOWN_LAUNCHES * (events - first)
                ? first
                : 0;
    }

    /** Returns whether a launch is anything but a reference to a runtime call that the capture lacks. */
    boolean isKnown(Launch launch) {
        return launch.form != Launch.Form.CORRELATION || find(launch) >= 0;
    }
}
