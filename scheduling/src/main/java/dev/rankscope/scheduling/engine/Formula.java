package dev.rankscope.scheduling.engine;

import dev.rankscope.scheduling.QueueOrder;
import java.util.Map;
import java.util.Optional;

/** Scores the job at a position in a workload, from what never changes about it. */
public interface Formula {
    Formula ARRIVAL = (work, job) -> 0;
    Formula SHORTEST = (work, job) -> (double) -work.estimate[job];
    Formula SMALLEST_AREA = (work, job) -> -(double) work.estimate[job] * work.size[job];
    Formula F1 = (work, job) -> -(Math.log10((double) work.estimate[job]) * work.size[job]
            + 870 * Math.log10((double) Math.max(1, work.submit[job])));

    double of(Workload work, int job);

    /** Returns the formula of an order whose scores never change. */
    static Optional<Formula> behind(QueueOrder order) {
        return order instanceof FixedOrder fixed
                ? Optional.of(fixed.formula())
                : Optional.ofNullable(Map.of(
                                QueueOrder.ARRIVAL,
                                ARRIVAL,
                                QueueOrder.SHORTEST,
                                SHORTEST,
                                QueueOrder.SMALLEST_AREA,
                                SMALLEST_AREA,
                                QueueOrder.F1,
                                F1)
                        .get(order));
    }
}
