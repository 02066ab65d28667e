package dev.rankscope.core.data;

import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Communication calls in the order in which a reader met them. They lie in blocks, so that growing copies none. */
final class CallLog {
    private static final int BLOCK = 256;

    // The longs of one call.
    private static final int KIND_AND_SEQUENCE = 0;
    private static final int LAUNCH = 1;
    private static final int START = 2;
    private static final int END = 3;
    private static final int WIDTH = 4;

    private final Ids<CallKind> kinds = new Ids<>();
    private final IdentityHashMap<CallKind, Integer> recent = new IdentityHashMap<>();
    private long[][] blocks = new long[1][];
    private int size;

    void add(CallKind kind, int sequence, long launch, long start, long end) {
        // Readers reuse a few instances, and finding those by identity spares hashing four strings.
        Integer id = recent.get(kind);
        if (id == null) {
            id = kinds.of(kind);
            if (recent.size() < 256) {
                recent.put(kind, id);
            }
        }
        if (offset(size) == 0) {
            blocks = size / BLOCK < blocks.length ? blocks : Arrays.copyOf(blocks, 2 * blocks.length);
            blocks[size / BLOCK] = new long[BLOCK * WIDTH];
        }
        long[] block = blocks[size / BLOCK];
        int at = offset(size++);
        block[at + KIND_AND_SEQUENCE] = (long) id << 32 | Integer.toUnsignedLong(sequence);
        block[at + LAUNCH] = launch;
        block[at + START] = start;
        block[at + END] = end;
    }

    private static int offset(int call) {
        return (call & (BLOCK - 1)) * WIDTH;
    }

    Calls build(List<Step> steps, long origin) {
        int[] order = Order.by(size, call -> blocks[call / BLOCK][offset(call) + START]);
        int[] kind = new int[size];
        int[] sequence = new int[size];
        long[] starts = new long[size];
        long[] ends = new long[size];
        int[] step = new int[size];
        StepFinder finder = new StepFinder(steps);
        for (int i = 0; i < order.length; i++) {
            long[] block = blocks[order[i] / BLOCK];
            int at = offset(order[i]);
            kind[i] = (int) (block[at + KIND_AND_SEQUENCE] >> 32);
            sequence[i] = (int) block[at + KIND_AND_SEQUENCE];
            starts[i] = block[at + START] + origin;
            ends[i] = block[at + END] + origin;
            step[i] = finder.at(block[at + LAUNCH] + origin);
        }
        return new Calls(kinds.toList(), kind, starts, ends, sequence, step);
    }
}
