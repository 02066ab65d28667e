package dev.rankscope.scheduling.engine;

import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.BitSet;
import java.util.PriorityQueue;

/**
 * Ranks the queue of a flat pool in an order that never changes, without going through it. Each job size has a tree of
 * the shortest estimates over its jobs in that order.
 */
final class FitIndex implements Ranking {
    private static final long ABSENT = Long.MAX_VALUE;

    private final ClusterState state;
    private final int[] sizes;
    private final int[] sizeOf;
    private final int[] byPlace;
    private final int[] placeOf;
    private final int[] leafOf;

    /** For each size, the places of its jobs. */
    private final int[][] places;

    private final long[][] trees;
    private final BitSet occupied = new BitSet();

    /** The places of the waiting jobs, and of some that have left. */
    private final PriorityQueue<Integer> heads = new PriorityQueue<>();

    private int offered;
    private int indexed;
    private int departures;

    FitIndex(ClusterState state, Formula formula) {
        this.state = state;
        sizes = state.work.sizes();
        sizeOf = state.work.sizeClasses();
        double[] scores = state.work.scores(formula);
        byPlace = Order.by(scores.length, (int a, int b) -> Double.compare(scores[b] + 0.0, scores[a] + 0.0));
        int[] counts = new int[sizes.length];
        placeOf = new int[scores.length];
        leafOf = new int[scores.length];
        for (int place = 0; place < byPlace.length; place++) {
            placeOf[byPlace[place]] = place;
            leafOf[byPlace[place]] = counts[sizeOf[byPlace[place]]]++;
        }
        places = Arrays.stream(counts).mapToObj(int[]::new).toArray(int[][]::new);
        trees = Arrays.stream(counts)
                .mapToObj(count -> new long[2 * Integer.highestOneBit(2 * count - 1)])
                .toArray(long[][]::new);
        Arrays.stream(trees).forEach(tree -> Arrays.fill(tree, ABSENT));
        for (int job = 0; job < scores.length; job++) {
            places[sizeOf[job]][leafOf[job]] = placeOf[job];
        }
    }

    @Override
    public void reset() {}

    private void catchUp() {
        for (; departures < state.departures.size(); departures++) {
            if (state.departures.get(departures) < indexed) {
                set(state.departures.get(departures), ABSENT);
            }
        }
        for (; indexed < state.admitted; indexed++) {
            if (state.queued[indexed]) {
                set(indexed, state.work.estimate[indexed]);
            }
        }
    }

    @Override
    public int head() {
        for (; offered < state.admitted; offered++) {
            if (state.queued[offered]) {
                heads.add(placeOf[offered]);
            }
        }
        while (!state.queued[byPlace[heads.element()]]) {
            heads.remove();
        }
        return byPlace[heads.element()];
    }

    @Override
    public int passing(long window, int extra) {
        catchUp();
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
                first = Math.min(first, places[size][node - tree.length / 2]);
            }
        }
        return first == Integer.MAX_VALUE ? ClusterState.NONE : byPlace[first];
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
