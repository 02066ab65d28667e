package dev.rankscope.core.data;

import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;

/** Which host slice lies inside which. Traces only imply it, by containment on one thread. */
final class Nesting {
    /** The rows by start time, outer slices first. */
    final int[] order;

    /** For each row, the innermost one around it, or -1. */
    final int[] parent;

    private final EventLog log;

    Nesting(EventLog log) {
        this.log = log;
        order = Order.by(log.size(), this::compare);
        parent = new int[order.length];
        int[] latest = new int[log.tracks().size()];
        Arrays.fill(latest, -1);
        for (int i : order) {
            int around = latest[log.trackId(i)];
            // A slice that sticks out of its caller, as on ROCm, still belongs to it if most of it is inside.
            while (around >= 0 && log.end(around) <= log.start(i) + (log.end(i) - log.start(i)) / 2) {
                around = parent[around];
            }
            parent[i] = around;
            latest[log.trackId(i)] = i;
        }
    }

    /** Names settle what times and categories do not, so that the order of the input never shows. */
    private int compare(int a, int b) {
        if (log.start(a) != log.start(b)) {
            return Long.compare(log.start(a), log.start(b));
        } else if (log.end(a) != log.end(b)) {
            return Long.compare(log.end(b), log.end(a));
        }
        return depth(a) != depth(b)
                ? Integer.compare(depth(a), depth(b))
                : log.name(b).compareTo(log.name(a));
    }

    private int depth(int row) {
        return log.is(row, Slices.Category.RANGE) ? 0 : log.is(row, Slices.Category.RUNTIME) ? 2 : 1;
    }

    /** Returns the rows that lie, at any depth, inside one that passes the test. */
    BitSet below(IntPredicate test) {
        BitSet inside = new BitSet();
        for (int i : order) {
            if (parent[i] >= 0 && (inside.get(parent[i]) || test.test(parent[i]))) {
                inside.set(i);
            }
        }
        return inside;
    }

    /** Returns the rows that pass the test, and those that have such a one inside them. */
    BitSet atOrAbove(IntPredicate test) {
        BitSet around = new BitSet();
        for (int k = order.length - 1; k >= 0; k--) {
            int i = order[k];
            if (around.get(i) || test.test(i)) {
                around.set(i);
                around.set(parent[i] >= 0 ? parent[i] : i);
            }
        }
        return around;
    }
}
