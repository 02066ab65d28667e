package dev.rankscope.scheduling.engine;

import com.google.common.primitives.Doubles;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.Priority;
import dev.rankscope.scheduling.QueueOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Estimates the scores of a whole queue at a tenth of the cost of working them out. Within a pass, each built-in factor
 * is a straight line in one column, so their sum is too. The estimates differ from the scores only by one constant and by
 * rounding, and the few jobs that come that near to the best are then scored exactly.
 */
final class ScoreEstimate {
    /** Share of the largest term. A double's rounding error is ten thousand times smaller. */
    private static final double ROUNDING = 1e-12;

    private final QueueState queue;
    private final QueueOrder[] factors;
    private final double[] weights;
    private final QueueState.Carried fixed;
    private final double[] byUser;
    private double fixedSize;

    private ScoreEstimate(QueueState queue, Map<QueueOrder, Double> terms) {
        this.queue = queue;
        factors = terms.keySet().toArray(QueueOrder[]::new);
        weights = Doubles.toArray(terms.values());
        double[] byJob = new double[queue.work().count()];
        byUser = new double[queue.work().users.size()];
        for (int term = 0; term < factors.length; term++) {
            double[] values =
                    Formula.behind(factors[term]).map(queue.work()::scores).orElse(new double[0]);
            double largest = 1;
            for (int job = 0; job < values.length; job++) {
                byJob[job] += weights[term] * values[job];
                largest = Math.max(largest, Math.abs(values[job]));
            }
            fixedSize += Math.abs(weights[term]) * largest;
        }
        fixed = queue.carry(byJob);
    }

    /** Returns nothing for an order with a factor of the caller's. */
    static Optional<ScoreEstimate> of(QueueState queue, QueueOrder order) {
        Map<QueueOrder, Double> terms = new LinkedHashMap<>();
        if (order instanceof Priority priority) {
            priority.factors().forEach((factor, weight) -> terms.merge(factor.value(), weight, Double::sum));
        } else {
            terms.put(order, 1.0);
        }
        terms.values().removeIf(weight -> weight == 0);
        return terms.keySet().stream()
                        .allMatch(factor -> factor instanceof UserFactor
                                || factor instanceof QueueFactor
                                || factor instanceof Age
                                || Formula.behind(factor).isPresent())
                ? Optional.of(new ScoreEstimate(queue, terms))
                : Optional.empty();
    }

    /** Fills in the estimates, and returns by how much two of them may be in the wrong order. */
    double fill(double[] estimates) {
        double perSubmit = 0;
        double perGone = 0;
        double perGap = 0;
        double size = fixedSize;

        boolean usersSet = false;
        for (int term = 0; term < factors.length; term++) {
            if (factors[term] instanceof QueueFactor factor) {
                double slope = -weights[term] / factor.divisor(queue);
                perSubmit += factor == QueueFactor.EARLY_SUBMIT || factor == QueueFactor.WAIT ? slope : 0;
                perGone += factor == QueueFactor.OVERTAKEN ? slope : 0;
                perGap += factor == QueueFactor.FIT ? slope : 0;
                size += Math.abs(slope)
                        * (double)
                                (factor == QueueFactor.OVERTAKEN
                                        ? queue.state.admitted
                                        : factor == QueueFactor.FIT ? 0 : queue.state.now);

            } else if (factors[term] instanceof UserFactor factor) {
                addUsers(queue.users.values(factor), weights[term], usersSet);
                usersSet = true;
            }
        }
        setLines(estimates, perSubmit, perGone, perGap);
        for (int term = 0; term < factors.length; term++) {
            if (factors[term] instanceof Age age) {
                addAge(estimates, weights[term], age.saturation());
            }
        }
        int[] user = queue.user;
        for (int i = 0, count = usersSet ? queue.count() : 0; i < count; i++) {
            estimates[i] += byUser[user[i]];
        }
        return ROUNDING * size;
    }

    private void addAge(double[] estimates, double weight, long saturation) {
        double[] submit = queue.submit;
        double now = (double) queue.state.now;
        double slope = weight / saturation;
        int saturated = 1 + Order.floor(queue.count(), queue::submit, queue.state.now - saturation);
        for (int i = 0; i < saturated; i++) {
            estimates[i] += weight;
        }
        for (int i = saturated, count = queue.count(); i < count; i++) {
            estimates[i] += slope * (now - submit[i]);
        }
    }

    private void addUsers(double[] values, double weight, boolean onTop) {
        int[] users = queue.users.list;
        for (int i = 0, count = queue.users.count; i < count; i++) {
            byUser[users[i]] = (onTop ? byUser[users[i]] : 0) + weight * values[users[i]];
        }
    }

    /** It looks nothing up, so that the compiler uses vector instructions. */
    private void setLines(double[] estimates, double perSubmit, double perGone, double perGap) {
        double[] submit = queue.submit;
        double[] gone = queue.gone;
        double[] size = queue.size;
        double[] rest = fixed.column;
        double free = queue.free();
        for (int i = 0, count = queue.count(); i < count; i++) {
            estimates[i] = rest[i] + perSubmit * submit[i] + perGone * gone[i] + perGap * Math.abs(size[i] - free);
        }
    }
}
