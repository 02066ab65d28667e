package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.engine.Formula;
import dev.rankscope.scheduling.engine.Guarded;
import dev.rankscope.scheduling.engine.QueueState;
import java.time.Duration;
import java.util.Arrays;

/** Scores waiting jobs. The highest goes first, and arrival order breaks ties. */
@FunctionalInterface
public interface QueueOrder {
    /** First come, first served. */
    QueueOrder ARRIVAL = (queue, job) -> 0;

    /** The shortest estimate first. */
    QueueOrder SHORTEST = (queue, job) -> ((QueueState) queue).score(Formula.SHORTEST, job);

    /** The smallest estimate times size first. */
    QueueOrder SMALLEST_AREA = (queue, job) -> ((QueueState) queue).score(Formula.SMALLEST_AREA, job);

    /** WFP3: the cube of wait over estimate, times size. */
    QueueOrder WFP3 = (queue, job) -> {
        double ratio = (double) queue.waited(job) / queue.estimate(job);
        return ratio * ratio * ratio * queue.size(job);
    };

    /** F1: the lowest log10(estimate) * size + 870 * log10(submit) first. */
    // Not a FixedOrder: two threads that initialise this type and that subtype at once could deadlock.
    QueueOrder F1 = (queue, job) -> ((QueueState) queue).score(Formula.F1, job);

    /** Returns the score of the job at a position in the queue. */
    double score(Backlog queue, int job);

    /** Scores the whole queue. Override it where the jobs share work, such as a sum. */
    default void scoreAll(Backlog queue, double[] scores) {
        for (int job = 0; job < queue.count(); job++) {
            scores[job] = score(queue, job);
        }
    }

    /** Returns this order with a guard against starvation: jobs that have waited longer go first, by arrival. */
    default QueueOrder guarded(Duration longestWait) {
        checkArgument(!longestWait.isNegative(), "longestWait must not be negative: %s", longestWait);
        return new Guarded(this, longestWait.toSeconds());
    }

    /** Returns a queue's jobs, the first to start first. */
    default ImmutableList<Job> sort(Backlog queue) {
        double[] scores = new double[queue.count()];
        scoreAll(queue, scores);
        return Arrays.stream(
                        Order.by(scores.length, (int a, int b) -> Double.compare(scores[b] + 0.0, scores[a] + 0.0)))
                .mapToObj(queue::job)
                .collect(toImmutableList());
    }
}
