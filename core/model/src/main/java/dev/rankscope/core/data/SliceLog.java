package dev.rankscope.core.data;

import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.IntColumn;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Host slices in the order in which a reader met them. Nesting is worked out once all are in. */
final class SliceLog {
    static final int RANGE = 0;
    static final int OPERATOR = 1;
    static final int COMMUNICATION = 2;

    private final Needs needs;
    private final Ids<String> names = new Ids<>();
    private final Ids<Long> threads = new Ids<>();
    private final IntColumn name = new IntColumn();
    private final IntColumn thread = new IntColumn();
    private final LongColumn start = new LongColumn();
    private final LongColumn end = new LongColumn();
    private final LongColumn sequence = new LongColumn();
    private final BitSet operator = new BitSet();
    private final BitSet communication = new BitSet();

    /** What remains of the slices: those asked for, totals by name, and the compute of a job without a device. */
    record Digest(Slices slices, Totals totals, Intervals busy) {}

    SliceLog(Needs needs) {
        this.needs = needs;
    }

    boolean wants(int sort, String what) {
        return needs.has(Needs.Part.COMPUTE)
                || (sort != RANGE && needs.has(Needs.Part.OPERATORS))
                || needs.hasSlice(what);
    }

    void add(int sort, String what, long threadId, long from, long to, long number) {
        operator.set(name.size(), sort != RANGE);
        communication.set(name.size(), sort == COMMUNICATION);
        name.add(names.of(what));
        thread.add(threads.of(threadId));
        start.add(from);
        end.add(to);
        sequence.add(number);
    }

    Digest digest(List<Step> steps, long origin, boolean onCpu) {
        int[] order = Order.by(name.size(), this::compare);
        int[] parent = parents(order);
        boolean compute = needs.has(Needs.Part.COMPUTE);
        return new Digest(
                asked(order, parent, origin),
                compute ? totals(order, parent, steps, origin) : new Totals.Builder().build(),
                busy(compute && onCpu ? order : new int[0], parent, origin));
    }

    /** Outer slices come first. Names settle the rest, so that the order of the input never shows. */
    private int compare(int a, int b) {
        if (start.get(a) != start.get(b)) {
            return Long.compare(start.get(a), start.get(b));
        } else if (end.get(a) != end.get(b)) {
            return Long.compare(end.get(b), end.get(a));
        }
        return operator.get(a) != operator.get(b)
                ? (operator.get(a) ? 1 : -1)
                : names.get(name.get(b)).compareTo(names.get(name.get(a)));
    }

    /** Returns the innermost slice around each one on its thread, or -1. */
    private int[] parents(int[] order) {
        int[] parent = new int[order.length];
        int[] latest = new int[threads.size()];
        Arrays.fill(latest, -1);
        for (int i : order) {
            int around = latest[thread.get(i)];
            // A slice that sticks out of its caller, as on ROCm, still belongs to it if most of it is inside.
            while (around >= 0 && end.get(around) <= start.get(i) + (end.get(i) - start.get(i)) / 2) {
                around = parent[around];
            }
            parent[i] = around;
            latest[thread.get(i)] = i;
        }
        return parent;
    }

    private Slices asked(int[] order, int[] parent, long origin) {
        BitSet askedNames = namesThat(needs::hasSlice);
        BitSet inOperator = below(operator::get, order, parent);
        boolean operators = needs.has(Needs.Part.OPERATORS);
        IntPredicate isOutermost = i -> operator.get(i) && !inOperator.get(i);
        int[] kept = Arrays.stream(order)
                .filter(i -> askedNames.get(name.get(i)) || (operators && isOutermost.test(i)))
                .toArray();
        Ids<String> keptNames = new Ids<>();
        int[] keptName = new int[kept.length];
        long[] starts = start.pick(kept);
        long[] ends = end.pick(kept);
        BitSet outermost = new BitSet();
        for (int k = 0; k < kept.length; k++) {
            keptName[k] = keptNames.of(names.get(name.get(kept[k])));
            starts[k] += origin;
            ends[k] += origin;
            outermost.set(k, isOutermost.test(kept[k]));
        }
        return new Slices(
                keptNames.toList(), keptName, thread.pick(kept), starts, ends, sequence.pick(kept), outermost);
    }

    private Totals totals(int[] order, int[] parent, List<Step> steps, long origin) {
        BitSet loading = namesThat(Compute::isDataLoading);
        BitSet absorbed = below(i -> loading.get(name.get(i)), order, parent);
        long[] own = new long[order.length];
        for (int i : order) {
            own[i] += end.get(i) - start.get(i);
            if (parent[i] >= 0 && !absorbed.get(i)) {
                own[parent[i]] -= end.get(i) - start.get(i);
            }
        }
        Totals.Builder totals = new Totals.Builder();
        StepFinder finder = new StepFinder(steps);
        for (int i : order) {
            if (!absorbed.get(i) && own[i] > 0) {
                totals.add(names.get(name.get(i)), finder.at(start.get(i) + origin), own[i]);
            }
        }
        return totals.build();
    }

    private Intervals busy(int[] order, int[] parent, long origin) {
        BitSet excluded = below(communication::get, order, parent);
        BitSet around = new BitSet();
        for (int k = order.length - 1; k >= 0; k--) {
            int i = order[k];
            if (communication.get(i) || around.get(i)) {
                excluded.set(i);
                if (parent[i] >= 0) {
                    around.set(parent[i]);
                }
            }
        }
        int[] working = Arrays.stream(order)
                .filter(i -> operator.get(i) && !excluded.get(i))
                .toArray();
        return Intervals.union(working.length, k -> start.get(working[k]) + origin, k -> end.get(working[k]) + origin);
    }

    /** Returns the slices that lie, at any depth, inside one that passes the test. */
    private static BitSet below(IntPredicate test, int[] order, int[] parent) {
        BitSet inside = new BitSet();
        for (int i : order) {
            if (parent[i] >= 0 && (inside.get(parent[i]) || test.test(parent[i]))) {
                inside.set(i);
            }
        }
        return inside;
    }

    private BitSet namesThat(Predicate<String> test) {
        BitSet passing = new BitSet();
        for (int id = 0; id < names.size(); id++) {
            passing.set(id, test.test(names.get(id)));
        }
        return passing;
    }
}
