package dev.rankscope.core.data;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Ties device work to the runtime call that launched it, which may come anywhere in a trace. */
final class LaunchLinker {
    /** A profiler that records launches loses few, so this share of them is known. */
    private static final double KNOWN_LAUNCHES = 0.9;

    private final LongArrayList ids = new LongArrayList();

    /** Profilers number launches as they go, so ids mostly ascend and need no table. It holds the rest. */
    private final LongIntHashMap byCorrelation = new LongIntHashMap();

    private final IntArrayList rowOfId = new IntArrayList();
    private int latest;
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

        long time(int row, LaunchLinker linker, long otherwise) {
            return form.buffer[row] == 1 ? value.buffer[row] : linker.time(get(row), otherwise);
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
        if (ids.isEmpty() || correlation > ids.get(ids.size() - 1)) {
            ids.add(correlation);
            rowOfId.add(time.size());
        } else {
            byCorrelation.put(correlation, time.size());
        }
        if (graph) {
            graphs.set(time.size());
        }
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
        if (launch.form != Launch.Form.CORRELATION) {
            return -1;
        }
        int row = byCorrelation.isEmpty() ? -1 : byCorrelation.getOrDefault(launch.value, -1);
        if (row >= 0) {
            return row;
        }
        int at = latest + 1 < ids.size() && ids.get(latest + 1) == launch.value
                ? latest + 1
                : Arrays.binarySearch(ids.buffer, 0, ids.size(), launch.value);
        latest = at < 0 ? latest : at;
        return at < 0 ? -1 : rowOfId.get(at);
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
