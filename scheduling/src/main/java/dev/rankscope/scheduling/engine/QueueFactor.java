package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.Backlog;
import dev.rankscope.scheduling.QueueOrder;

/** A factor that sets a quantity of a job against its sum or its maximum over the queue. */
public enum QueueFactor implements QueueOrder {
    EARLY_SUBMIT,
    OVERTAKEN,
    FIT,
    WAIT;

    @Override
    public double score(Backlog queue, int job) {
        double divisor = divisor((QueueState) queue);
        return switch (this) {
            case EARLY_SUBMIT -> 1 - queue.submit(job) / divisor;
            case OVERTAKEN -> queue.overtaken(job) / divisor;
            case FIT -> 1 - Math.abs(queue.size(job) - queue.free()) / divisor;
            case WAIT -> queue.waited(job) / divisor;
        };
    }

    double divisor(QueueState queue) {
        return (double)
                switch (this) {
                    case EARLY_SUBMIT -> 1 + queue.submit(queue.count() - 1);
                    case OVERTAKEN -> 1 + queue.overtakenSum();
                    case FIT -> Math.max(1, Math.max(queue.largest() - queue.free(), queue.free() - queue.smallest()));
                    case WAIT -> 1 + queue.waitedSum();
                };
    }
}
