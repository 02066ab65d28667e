package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.IntColumn;
import dev.rankscope.core.internal.LongColumn;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Nanoseconds by name and step. */
public final class Totals implements Serializable {
    private static final long serialVersionUID = 1;

    private final ImmutableList<String> names;
    private final int[] name;
    private final int[] step;
    private final long[] nanos;

    private Totals(Builder from) {
        // Every rank has the same long kernel names, so they share one copy.
        names = from.names.toList().stream().map(String::intern).collect(toImmutableList());
        name = from.name.toArray();
        step = from.step.toArray();
        nanos = from.nanos.toArray();
    }

    /** Returns whether nothing was recorded. */
    public boolean isEmpty() {
        return nanos.length == 0;
    }

    /** Sums each name over the steps whose position passes a test; -1 stands for the time outside all steps. */
    public ImmutableMap<String, Long> byName(IntPredicate steps) {
        Map<String, Long> sums = new LinkedHashMap<>();
        for (int i = 0; i < nanos.length; i++) {
            if (steps.test(step[i])) {
                sums.merge(names.get(name[i]), nanos[i], Long::sum);
            }
        }
        return ImmutableMap.copyOf(sums);
    }

    /** Adds up time, which should come step by step to stay compact. */
    static final class Builder {
        private final Ids<String> names = new Ids<>();
        private final IntColumn name = new IntColumn();
        private final IntColumn step = new IntColumn();
        private final LongColumn nanos = new LongColumn();
        private final LongColumn latestRow = new LongColumn();

        void add(String what, int stepIndex, long time) {
            int id = names.of(what);
            if (id == latestRow.size()) {
                latestRow.add(-1);
            }
            int row = (int) latestRow.get(id);
            if (row >= 0 && step.get(row) == stepIndex) {
                nanos.set(row, nanos.get(row) + time);
            } else {
                latestRow.set(id, nanos.size());
                name.add(id);
                step.add(stepIndex);
                nanos.add(time);
            }
        }

        void addAll(Totals totals, IntUnaryOperator newStep) {
            for (int i = 0; i < totals.nanos.length; i++) {
                add(totals.names.get(totals.name[i]), newStep.applyAsInt(totals.step[i]), totals.nanos[i]);
            }
        }

        Totals build() {
            return new Totals(this);
        }
    }
}
