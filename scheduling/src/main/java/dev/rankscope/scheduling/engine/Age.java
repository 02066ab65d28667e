package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.Backlog;
import dev.rankscope.scheduling.QueueOrder;

/** A job's wait, as a share of the {@code saturation} in seconds at which it stops counting. */
public record Age(long saturation) implements QueueOrder {
    @Override
    public double score(Backlog queue, int job) {
        return Math.min(1, (double) queue.waited(job) / saturation);
    }
}
