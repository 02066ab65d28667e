package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.QueueOrder;

/** Finds the waiting job that comes first in one order. Scores are those of the first call in a pass. */
interface Ranking {
    /** Begins a pass. */
    void reset();

    /** Returns the first job. It may return {@link ClusterState#NONE} if no job at all fits. */
    int head();

    /**
     * Returns the first job that fits and either ends within {@code window} or needs at most {@code extra}, if any. The
     * limits may only tighten within a pass.
     */
    int passing(long window, int extra);

    static Ranking of(QueueState queue, QueueOrder order) {

        if (order.equals(QueueOrder.ARRIVAL)) {
            return new ArrivalOrder(queue.state);
        }
        return queue.state.machine instanceof Pool && Formula.behind(order).isPresent()
                ? new FitIndex(queue.state, Formula.behind(order).get())
                : new ScoredQueue(queue, order);
    }
}
