package dev.rankscope.core.data;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.StepFinder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Communication calls in the order in which a reader met them. They lie in blocks, so that growing copies none. */
final class CallLog {
    private static final int BLOCK = 256;

    /** Readers reuse about this many instances of a kind at most. */
    private static final int REMEMBERED_KINDS = 256;

    // The longs of one call.
    private static final int KIND_AND_SEQUENCE = 0;
    private static final int LAUNCH = 1;
    private static final int START = 2;
    private static final int END = 3;
    private static final int BYTES = 4;
    private static final int WIDTH = 5;

    private final Ids<CallKind> kinds = new Ids<>();
    private final IdentityHashMap<CallKind, Integer> recent = new IdentityHashMap<>();
    private final IntLongHashMap received = new IntLongHashMap();
    private final BitSet correlated = new BitSet();
    private long[][] blocks = new long[1][];
    private int size;

    void add(CallKind kind, int sequence, Launch launch, long start, long end) {
        // Finding a reused instance by identity spares hashing four strings.
        Integer id = recent.get(kind);
        if (id == null) {
            id = kinds.of(kind.withBytes(-1).withReceivedBytes(-1));
            if (recent.size() < REMEMBERED_KINDS) {
                recent.put(kind, id);
            }
        }
        if (offset(size) == 0) {
            blocks = size / BLOCK < blocks.length ? blocks : Arrays.copyOf(blocks, 2 * blocks.length);
            blocks[size / BLOCK] = new long[BLOCK * WIDTH];
        }
        if (launch.form == Launch.Form.CORRELATION) {
            correlated.set(size);
        }
        if (kind.received >= 0) {
            received.put(size, kind.received);
        }
        long[] block = blocks[size / BLOCK];
        int at = offset(size++);
        block[at + KIND_AND_SEQUENCE] = (long) id << 32 | Integer.toUnsignedLong(sequence);
        block[at + LAUNCH] = launch.form == Launch.Form.UNKNOWN ? start : launch.value;
        block[at + START] = start;
        block[at + END] = end;
        block[at + BYTES] = kind.bytes;
    }

    /** Returns a log of the same calls, to which more can be added. */
    CallLog copy() {
        CallLog copy = new CallLog();
        kinds.toList().forEach(copy.kinds::of);
        copy.correlated.or(correlated);
        copy.received.putAll(received);
        copy.blocks = blocks.clone();
        copy.size = size;
        if (offset(size) != 0) {
            copy.blocks[size / BLOCK] = blocks[size / BLOCK].clone();
        }
        return copy;
    }

    private static int offset(int call) {
        return (call & (BLOCK - 1)) * WIDTH;
    }

    Calls build(List<Step> steps, long origin, LaunchLinker linker, IntUnaryOperator keptSlice) {
        int[] order = Order.by(size, call -> blocks[call / BLOCK][offset(call) + START]);
        // A short loop for each column is compiled in a fraction of the time that one loop for all takes.
        long[] starts = column(order, START, origin);
        long[] leads = column(order, LAUNCH, origin);
        long[] slices = new long[correlated.isEmpty() ? 1 : size];
        Arrays.fill(slices, -1);
        for (int i = 0; i < (correlated.isEmpty() ? 0 : size); i++) {
            if (correlated.get(order[i])) {
                Launch launch = Launch.by(leads[i] - origin);
                leads[i] = linker.time(launch, starts[i] - origin) + origin;
                slices[i] = keptSlice.applyAsInt(linker.slice(launch));
            }
        }
        int[] step = stepsAt(leads, new StepFinder(steps));
        subtractFrom(starts, leads);
        Arrays.fill(
                step,
                0,
                correlated.isEmpty() ? 0 : LaunchLinker.backlog(size, i -> leads[i] > 0 || !correlated.get(order[i])),
                -1);
        long[] brought = new long[received.isEmpty() ? 1 : size];
        Arrays.setAll(brought, i -> received.isEmpty() ? -1 : received.getOrDefault(order[i], -1));
        return new Calls(
                kinds.toList(),
                half(order, Integer.SIZE),
                starts,
                column(order, END, origin),
                half(order, 0),
                step,
                new PackedLongs(column(order, BYTES, 0)),
                new PackedLongs(brought),
                new Launches(new PackedLongs(leads), new PackedLongs(slices)));
    }

    /** Returns when any call was open, before the origin is added. */
    Intervals running() {
        return Intervals.union(
                size,
                call -> blocks[call / BLOCK][offset(call) + START],
                call -> blocks[call / BLOCK][offset(call) + END]);
    }

    private long[] column(int[] order, int field, long plus) {
        long[] values = new long[size];
        for (int i = 0; i < values.length; i++) {
            values[i] = blocks[order[i] / BLOCK][offset(order[i]) + field] + plus;
        }
        return values;
    }

    private int[] half(int[] order, int shift) {
        int[] values = new int[size];
        for (int i = 0; i < values.length; i++) {
            values[i] = (int) (blocks[order[i] / BLOCK][offset(order[i]) + KIND_AND_SEQUENCE] >> shift);
        }
        return values;
    }

    private static int[] stepsAt(long[] times, StepFinder finder) {
        int[] steps = new int[times.length];
        for (int i = 0; i < steps.length; i++) {
            steps[i] = finder.at(times[i]);
        }
        return steps;
    }

    private static void subtractFrom(long[] later, long[] earlier) {
        for (int i = 0; i < later.length; i++) {
            earlier[i] = later[i] - earlier[i];
        }
    }
}
