package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.Backlog;
import dev.rankscope.scheduling.QueueOrder;

/** An order in which jobs that have waited over {@code limit} seconds go first. */
public record Guarded(QueueOrder inner, long limit) implements QueueOrder {
    @Override
    public double score(Backlog queue, int job) {
        return queue.waited(job) > limit ? Double.POSITIVE_INFINITY : inner.score(queue, job);
    }

    @Override
    public void scoreAll(Backlog queue, double[] scores) {
        inner.scoreAll(queue, scores);
        for (int job = 0; job < queue.count() && queue.waited(job) > limit; job++) {
            scores[job] = Double.POSITIVE_INFINITY;
        }
    }
}
