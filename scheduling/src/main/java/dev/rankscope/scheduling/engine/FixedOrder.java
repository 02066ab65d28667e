package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.Backlog;
import dev.rankscope.scheduling.QueueOrder;

/** An order whose score for a job never changes, so that a replay works it out once and not in every pass. */
public record FixedOrder(Formula formula) implements QueueOrder {
    @Override
    public double score(Backlog queue, int job) {
        QueueState state = (QueueState) queue;
        return formula.of(state.work(), state.index(job));
    }

    @Override
    public void scoreAll(Backlog queue, double[] scores) {
        QueueState state = (QueueState) queue;
        double[] all = state.work().scores(formula);
        for (int job = 0; job < queue.count(); job++) {
            scores[job] = all[state.index(job)];
        }
    }
}
