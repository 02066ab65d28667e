package dev.rankscope.scheduling.engine;

import com.google.common.base.Suppliers;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.QueueOrder;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Ranks the queue by going through its scores, for orders that change from pass to pass. */
final class ScoredQueue implements Ranking {
    private final QueueState queue;
    private final ClusterState state;
    private final QueueOrder order;
    private final QueueOrder unguarded;
    private final long guard;
    private final Supplier<Optional<ScoreEstimate>> estimate;

    private final Supplier<FitIndex> index;

    private double[] scores = new double[0];
    private double slack;
    private int head;
    private boolean refreshed;
    private boolean scored;
    private boolean exact;

    /** The positions that may still pass the head; the count is -1 until they are sought. */
    private int[] chosen = new int[0];

    private int chosenCount;

    ScoredQueue(QueueState queue, QueueOrder order) {
        this.queue = queue;
        this.order = order;
        state = queue.state;
        QueueOrder inner = order instanceof Guarded guarded ? guarded.inner() : order;
        unguarded = inner;
        guard = order instanceof Guarded guarded ? guarded.limit() : Long.MAX_VALUE;
        index = Suppliers.memoize(() -> new FitIndex(queue.state, Formula.ARRIVAL));
        estimate = Suppliers.memoize(() -> ScoreEstimate.of(queue, inner));
    }

    @Override
    public void reset() {
        refreshed = false;
        scored = false;
        chosenCount = -1;
    }

    private void refresh() {
        if (!refreshed) {
            queue.refresh();
            refreshed = true;
            if (scores.length < queue.count()) {
                scores = new double[2 * queue.count()];
                chosen = new int[scores.length];
            }
        }
    }

    private void score(boolean exactly) {
        if (!scored || (exactly && !exact)) {
            exact = exactly || estimate.get().isEmpty();
            if (exact) {
                order.scoreAll(queue, scores);
                slack = 0;
            } else {
                slack = estimate.get().orElseThrow().fill(scores);
            }
            scored = true;
        }
    }

    private boolean waits(int position) {
        return state.start[queue.jobs[position]] == ClusterState.NONE;
    }

    @Override
    public int head() {
        if (!refreshed && state.waiting == 1) {
            return state.first();
        }
        refresh();
        chosenCount = -1;
        if (state.machine instanceof Pool ? queue.smallest() > state.free : !anyFits()) {
            return ClusterState.NONE;
        }
        if (state.now - state.work.submit[state.first()] > guard) {
            return state.first();
        }
        score(false);
        int count = 0;
        // The last head is usually still among the best, and so rules out nearly all others.
        int last = Arrays.binarySearch(queue.jobs, 0, queue.count(), head);
        double floor = last >= 0 && waits(last) && !Double.isNaN(scores[last] - slack)
                ? scores[last] - slack
                : Double.NEGATIVE_INFINITY;
        // This keeps each job that comes near the best so far, which the best of all is sure to do.
        for (int i = 0, all = queue.count(); i < all; i++) {
            if (!(scores[i] < floor) && waits(i)) {
                chosen[count++] = i;
                floor = scores[i] - slack > floor ? scores[i] - slack : floor;
            }
        }
        head = queue.jobs[best(count)];
        return head;
    }

    @Override
    public int passing(long window, int extra) {
        refresh();
        if (chosenCount < 0) {
            chosenCount = 0;
            if (state.machine instanceof Pool) {
                seek(window, extra);
            } else {
                for (; chosenCount < queue.count(); chosenCount++) {
                    chosen[chosenCount] = chosenCount;
                }
            }
        }
        int kept = 0;
        for (int i = 0; i < chosenCount; i++) {
            if (state.mayPass(queue.jobs[chosen[i]], window, extra) && waits(chosen[i])) {
                chosen[kept++] = chosen[i];
            }
        }
        chosenCount = kept;
        return kept == 0
                ? ClusterState.NONE
                : queue.jobs[kept == 1 || queue.waited(chosen[0]) > guard ? chosen[0] : best(kept)];
    }

    /** The index knows the first job that passes, if any does, and so spares most passes a look at the queue. */
    private void seek(long window, int extra) {
        int first = index.get().passing(window, extra);
        if (first != ClusterState.NONE) {
            double[] size = queue.size;

            double free = state.free;
            int count = 0;
            // It counts without a branch, which the processor could not predict.
            for (int i = Arrays.binarySearch(queue.jobs, 0, queue.count(), first), all = queue.count(); i < all; i++) {
                chosen[count] = i;
                count += (int) (Double.doubleToRawLongBits(size[i] - free - 0.5) >>> 63);
            }
            chosenCount = count;
        }
    }

    /** Returns the best of the first so many chosen positions, and the earliest of equals. */
    private int best(int count) {
        score(false);
        int best = chosen[0];
        for (int i = 1; i < count; i++) {
            best = scores[chosen[i]] > scores[best] ? chosen[i] : best;
        }
        double floor = scores[best] - slack;
        int near = 0;
        for (int i = 0; i < count && !exact; i++) {
            near += scores[chosen[i]] < floor ? 0 : 1;
        }
        double highest = Double.NEGATIVE_INFINITY;
        for (int i = 0; i < count && near > 1; i++) {
            double score = scores[chosen[i]] < floor ? Double.NEGATIVE_INFINITY : unguarded.score(queue, chosen[i]);
            best = score > highest ? chosen[i] : best;
            highest = score > highest ? score : highest;
        }
        return best;
    }

    /** Returns the waiting jobs that pass a test, in order. */
    int[] ordered(IntPredicate wanted) {
        refresh();
        int count = 0;
        for (int i = 0; i < queue.count(); i++) {
            if (wanted.test(queue.jobs[i]) && waits(i)) {
                chosen[count++] = i;
            }
        }
        chosenCount = -1;
        score(true);
        int[] jobs = Order.by(
                count,
                (int a, int b) ->
                        scores[chosen[a]] == scores[chosen[b]] ? 0 : scores[chosen[a]] > scores[chosen[b]] ? -1 : 1);
        for (int i = 0; i < count; i++) {
            jobs[i] = queue.jobs[chosen[jobs[i]]];
        }
        return jobs;
    }

    private boolean anyFits() {
        int job = state.first();
        while (job != ClusterState.NONE && !state.machine.fits(job)) {
            job = state.after(job);
        }
        return job != ClusterState.NONE;
    }
}
