package dev.rankscope.scheduling.engine;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds the earliest waiting job that may be backfilled, without a scan of the queue. Each job size has a tree of the
 * shortest estimates over its jobs in arrival order.
 */
final class FitIndex {
    private static final long ABSENT = Long.MAX_VALUE;

    private final ClusterState state;
    private final int[] sizes;
    private final int[] sizeOf;
    private final int[] leafOf;
    private final int[][] jobs;
    private final long[][] trees;
    private final BitSet occupied = new BitSet();
    private int indexed;

    FitIndex(ClusterState state) {
        this.state = state;
        int[] size = state.work.size;
        sizes = Arrays.stream(size).distinct().sorted().toArray();
        sizeOf = Arrays.stream(size)
                .map(each -> Arrays.binarySearch(sizes, each))
                .toArray();
        int[] counts = new int[sizes.length];
        leafOf = new int[size.length];
        Arrays.setAll(leafOf, job -> counts[sizeOf[job]]++);
        jobs = Arrays.stream(counts).mapToObj(int[]::new).toArray(int[][]::new);
        trees = Arrays.stream(counts)
                .mapToObj(count -> new long[2 * Integer.highestOneBit(2 * count - 1)])
                .toArray(long[][]::new);
        Arrays.stream(trees).forEach(tree -> Arrays.fill(tree, ABSENT));
        for (int job = 0; job < size.length; job++) {
            jobs[sizeOf[job]][leafOf[job]] = job;
        }
    }

    void remove(int job) {
        if (job < indexed) {
            set(job, ABSENT);
        }
    }

    /** Returns the first job that fits now and either ends within {@code window} or needs at most {@code extra}. */
    int first(long window, int extra) {
        for (; indexed < state.admitted; indexed++) {
            if (state.start[indexed] == ClusterState.NONE) {
                set(indexed, state.work.estimate[indexed]);
            }
        }
        int first = Integer.MAX_VALUE;
        for (int size = occupied.nextSetBit(0);
                size >= 0 && sizes[size] <= state.free;
                size = occupied.nextSetBit(size + 1)) {
            long longest = sizes[size] <= extra ? ABSENT - 1 : Math.min(window, ABSENT - 1);
            long[] tree = trees[size];
            if (tree[1] <= longest) {
                int node = 1;
                while (node < tree.length / 2) {
                    node = tree[2 * node] <= longest ? 2 * node : 2 * node + 1;
                }
                first = Math.min(first, jobs[size][node - tree.length / 2]);
            }
        }
        return first == Integer.MAX_VALUE ? ClusterState.NONE : first;
    }

    private void set(int job, long estimate) {
        long[] tree = trees[sizeOf[job]];
        int node = tree.length / 2 + leafOf[job];
        tree[node] = estimate;
        for (node /= 2; node > 0 && tree[node] != Math.min(tree[2 * node], tree[2 * node + 1]); node /= 2) {
            tree[node] = Math.min(tree[2 * node], tree[2 * node + 1]);
        }
        occupied.set(sizeOf[job], tree[1] != ABSENT);
    }
}
