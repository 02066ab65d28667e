package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.internal.Ids;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** How often each name occurred in each step, and for how long. Immutable. */
public final class Totals implements Serializable {
    private static final long serialVersionUID = 2;

    // The longs of one row.
    private static final int COUNT = 0;
    private static final int SUM = 1;
    private static final int MIN = 2;
    private static final int MAX = 3;
    private static final int WIDTH = 4;

    private final ImmutableList<String> names;
    private final int[] name;
    private final int[] step;
    private final long[] cells;

    /** The occurrences of one name, in nanoseconds. */
    public record Total(long count, long sum, long min, long max) {
        /** Returns the total of both. */
        public Total plus(Total other) {
            return new Total(count + other.count, sum + other.sum, Math.min(min, other.min), Math.max(max, other.max));
        }
    }

    private Totals(Builder from) {
        // Every rank has the same long kernel names, so they share one copy.
        names = from.names.toList().stream().map(String::intern).collect(toImmutableList());
        name = from.name.toArray();
        step = from.step.toArray();
        cells = from.cells.toArray();
    }

    /** Returns the share of some totals' time that is in the given names; 1 if there is none at all. */
    public static double share(Map<String, Total> totals, Set<String> names) {
        long all = 0;
        long shared = 0;
        for (Map.Entry<String, Total> total : totals.entrySet()) {
            all += total.getValue().sum;
            shared += names.contains(total.getKey()) ? total.getValue().sum : 0;
        }
        return all == 0 ? 1 : (double) shared / all;
    }

    /** Returns whether nothing was recorded. */
    public boolean isEmpty() {
        return name.length == 0;
    }

    /** Returns each name's total over the whole capture, the time outside all steps included. */
    public ImmutableMap<String, Total> overall() {
        return select(position -> true);
    }

    /** Returns each name's total over the steps whose position among the rank's steps passes a test. */
    public ImmutableMap<String, Total> inSteps(IntPredicate steps) {
        return select(position -> position >= 0 && steps.test(position));
    }

    /** Returns, for each of the rank's steps, the time of the names that pass a test. */
    public ImmutableLongArray byStep(Predicate<String> chosen, int steps) {
        boolean[] passes = Booleans.toArray(Lists.transform(names, chosen::test));
        long[] sums = new long[steps];
        for (int row = 0; row < name.length; row++) {
            if (passes[name[row]] && step[row] >= 0 && step[row] < steps) {
                sums[step[row]] += cells[WIDTH * row + SUM];
            }
        }
        return ImmutableLongArray.copyOf(sums);
    }

    private ImmutableMap<String, Total> select(IntPredicate steps) {
        Map<String, Total> totals = new LinkedHashMap<>();
        for (int row = 0; row < name.length; row++) {
            if (steps.test(step[row])) {
                totals.merge(names.get(name[row]), total(row), Total::plus);
            }
        }
        return ImmutableMap.copyOf(totals);
    }

    private Total total(int row) {
        return new Total(
                cells[WIDTH * row + COUNT],
                cells[WIDTH * row + SUM],
                cells[WIDTH * row + MIN],
                cells[WIDTH * row + MAX]);
    }

    /** Adds up time, which should come step by step to stay compact. Step -1 is the time outside all steps. */
    static final class Builder {
        private final Ids<String> names = new Ids<>();
        private final IntArrayList name = new IntArrayList();
        private final IntArrayList step = new IntArrayList();
        private final LongArrayList cells = new LongArrayList();
        private final IntArrayList latestRow = new IntArrayList();

        void add(String what, int stepIndex, long time) {
            add(what, stepIndex, 1, time, time, time);
        }

        private void add(String what, int stepIndex, long count, long sum, long min, long max) {
            int id = names.of(what);
            if (id == latestRow.size()) {
                latestRow.add(-1);
            }
            int row = latestRow.buffer[id];
            if (row >= 0 && step.buffer[row] == stepIndex) {
                long[] all = cells.buffer;
                all[WIDTH * row + COUNT] += count;
                all[WIDTH * row + SUM] += sum;
                all[WIDTH * row + MIN] = Math.min(all[WIDTH * row + MIN], min);
                all[WIDTH * row + MAX] = Math.max(all[WIDTH * row + MAX], max);
            } else {
                latestRow.set(id, name.size());
                name.add(id);
                step.add(stepIndex);
                cells.add(count, sum, min, max);
            }
        }

        /** Adds the totals of a window that so many steps precede. */
        void addAll(Totals totals, int stepsBefore) {
            for (int row = 0; row < totals.name.length; row++) {
                Total total = totals.total(row);
                add(
                        totals.names.get(totals.name[row]),
                        totals.step[row] < 0 ? -1 : totals.step[row] + stepsBefore,
                        total.count,
                        total.sum,
                        total.min,
                        total.max);
            }
        }

        Totals build() {
            return new Totals(this);
        }
    }
}
