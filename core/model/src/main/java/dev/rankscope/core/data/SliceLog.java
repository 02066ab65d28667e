package dev.rankscope.core.data;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.StepFinder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Host slices in the order in which a reader met them. Nesting is worked out once all are in. */
final class SliceLog {

    private final EventLog log;
    private @Nullable Nesting nested;
    private final LongArrayList sequence = new LongArrayList();

    /**
     * What remains of the slices.
     *
     * @param slices those that were asked for
     * @param keptRow gives each row of the log its row in {@code slices}, or -1
     *
     */
    record Digest(Slices slices, IntUnaryOperator keptRow, Compute.Host host) {}

    SliceLog(String source) {
        log = new EventLog(source);
    }

    private BitSet blocking(Blocking test) {
        BitSet rows = new BitSet();
        for (int row = 0; row < log.size(); row++) {
            if (log.is(row, Slices.Category.RUNTIME) && test.waits(log.name(row), log.start(row), log.end(row))) {
                rows.set(row);
            }
        }
        return rows;
    }

    private Intervals union(int[] rows, long origin) {
        return Intervals.union(rows.length, k -> log.start(rows[k]) + origin, k -> log.end(rows[k]) + origin);
    }

    /** Returns the new row. */
    @CanIgnoreReturnValue
    int add(Slices.Category category, String name, Track thread, long start, long end, long number) {
        sequence.add(number);
        return log.add(log.idOf(name), category, thread, start, end);
    }

    Digest digest(Needs needs, List<Step> steps, long origin) {
        return digest(needs, steps, origin, false, Blocking.NO_DEVICE);
    }

    Digest digest(Needs needs, List<Step> steps, long origin, boolean onCpu, Blocking test) {
        // A second digest of the same slices need not sort them again.
        Nesting nesting = nested != null && nested.order.length == log.size() ? nested : new Nesting(log);
        nested = needs.has(Needs.Part.DEVICE_USE) && !needs.covers(DeviceUse.TIMELINE) ? nesting : null;
        boolean compute = needs.has(Needs.Part.COMPUTE);
        BitSet blocking = compute ? blocking(test) : new BitSet();
        int[] keptRow = new int[log.size()];
        return new Digest(
                asked(needs, nesting, origin, keptRow),
                row -> row < 0 ? -1 : keptRow[row],
                compute
                        ? new Compute.Host(
                                onCpu ? busy(nesting, origin) : Intervals.NONE,
                                union(blocking.stream().toArray(), origin),
                                totals(nesting, blocking, steps, origin))
                        : new Compute.Host(Intervals.NONE, Intervals.NONE, new Totals.Builder().build()));
    }

    private boolean isOperator(int row) {
        return log.is(row, Slices.Category.OPERATOR) || log.is(row, Slices.Category.COMMUNICATION);
    }

    private Slices asked(Needs needs, Nesting nesting, long origin, int[] keptRow) {
        BitSet askedNames = log.namesThat(needs::hasSlice);
        boolean operators = needs.has(Needs.Part.OPERATORS);
        boolean runtime = needs.has(Needs.Part.KERNELS);
        BitSet inOperator = nesting.below(this::isOperator);
        int[] nearestKept = new int[log.size()];
        IntArrayList kept = new IntArrayList();
        IntArrayList parents = new IntArrayList();
        LongArrayList numbers = new LongArrayList();
        BitSet outermost = new BitSet();
        for (int i : nesting.order) {
            int around = nesting.parent[i] < 0 ? -1 : nearestKept[nesting.parent[i]];
            boolean isOutermost = isOperator(i) && !inOperator.get(i);
            boolean keep = log.is(i, Slices.Category.RUNTIME)
                    ? runtime
                    : askedNames.get(log.nameId(i)) || (operators && isOutermost);
            keptRow[i] = keep ? kept.size() : -1;
            nearestKept[i] = keep ? kept.size() : around;
            if (keep) {
                outermost.set(kept.size(), isOutermost);
                kept.add(i);
                parents.add(around);
                numbers.add(sequence.get(i));
            }
        }
        return new Slices(
                new EventColumns(log, kept.toArray(), origin),
                parents.toArray(),
                new PackedLongs(numbers.toArray()),
                outermost);
    }

    /** A runtime call is part of its operator's time unless it blocks, and whatever a data loader calls is part of the loader's. */
    private Totals totals(Nesting nesting, BitSet blocking, List<Step> steps, long origin) {
        BitSet loading = log.namesThat(Compute::isDataLoading);
        BitSet absorbed = nesting.below(i -> loading.get(log.nameId(i)));
        long[] own = new long[log.size()];
        for (int i : nesting.order) {
            boolean runtime = log.is(i, Slices.Category.RUNTIME);
            if (!absorbed.get(i) && (!runtime || blocking.get(i))) {
                own[i] += runtime ? 0 : log.end(i) - log.start(i);
                if (nesting.parent[i] >= 0) {
                    own[nesting.parent[i]] -= log.end(i) - log.start(i);
                }
            }
        }
        Totals.Builder totals = new Totals.Builder();
        StepFinder finder = new StepFinder(steps);
        for (int i : nesting.order) {
            if (own[i] > 0) {
                totals.add(log.name(i), finder.at(log.start(i) + origin), own[i]);
            }
        }
        return totals.build();
    }

    private Intervals busy(Nesting nesting, long origin) {
        IntPredicate communicates = i -> log.is(i, Slices.Category.COMMUNICATION);
        BitSet excluded = nesting.below(communicates);
        excluded.or(nesting.atOrAbove(communicates));
        int[] working = Arrays.stream(nesting.order)
                .filter(i -> isOperator(i) && !excluded.get(i))
                .toArray();
        return union(working, origin);
    }

    /** Digests where the device's time went, unless that was not asked for or can be worked out later from what is kept. */
    @Nullable
    DeviceUse deviceUse(
            Needs needs,
            KernelLog kernels,
            CallLog calls,
            LaunchLinker linker,
            List<Step> steps,
            Intervals windows,
            long origin) {
        if (!needs.has(Needs.Part.DEVICE_USE) || needs.covers(DeviceUse.TIMELINE)) {
            return null;
        }
        Digest every = digest(DeviceUse.TIMELINE, steps, origin);
        return new DeviceSweep(
                        kernels.table(true, origin, linker, every.keptRow),
                        every.slices,
                        calls.build(steps, origin, linker, every.keptRow),
                        steps,
                        windows)
                .run();
    }
}
