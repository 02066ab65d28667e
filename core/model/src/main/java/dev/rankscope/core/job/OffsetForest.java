package dev.rankscope.core.job;

import java.util.OptionalLong;
import java.util.stream.IntStream;

/** How far some count, such as a clock, runs ahead from one rank to the next, as far as common calls have tied them together. */
final class OffsetForest {
    private final int[] parent;
    private final int[] size;
    private final long[] aheadOfParent;

    OffsetForest(int ranks) {
        parent = IntStream.range(0, ranks).toArray();
        size = new int[ranks];
        aheadOfParent = new long[ranks];
    }

    /** Returns the rank that stands for all that are tied to this one. */
    int root(int rank) {
        int root = rank;
        while (parent[root] != root) {
            root = parent[root];
        }
        return root;
    }

    /** Returns what a rank's clock reads more than its root's. */
    long ahead(int rank) {
        long ahead = 0;
        for (int at = rank; parent[at] != at; at = parent[at]) {
            ahead += aheadOfParent[at];
        }
        return ahead;
    }

    /** Returns what the second clock reads more than the first, if they are tied. */
    OptionalLong between(int first, int second) {
        return root(first) == root(second) ? OptionalLong.of(ahead(second) - ahead(first)) : OptionalLong.empty();
    }

    /** Ties two clocks, unless they are tied already. */
    void tie(int first, int second, long offset) {
        int a = root(first);
        int b = root(second);
        if (a != b) {
            long rootOffset = offset + ahead(first) - ahead(second);
            boolean under = size[a] >= size[b];
            int child = under ? b : a;
            parent[child] = under ? a : b;
            aheadOfParent[child] = under ? rootOffset : -rootOffset;
            size[parent[child]] += size[child] + 1;
        }
    }
}
