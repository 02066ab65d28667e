package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.Result;
import java.time.Duration;

/** The best policy that a search found on a log's first half, and how it does on the second. */
public final class Tuning extends Result {
    private final Policy policy;
    private final Metrics tuned;
    private final Metrics easy;
    private final boolean better;

    private final Weights weights;

    /**
     * What the search found.
     *
     * @param byFactor each factor's weight, by its name
     * @param guard the wait after which a job goes first whatever its priority
     */
    public record Weights(ImmutableMap<String, Double> byFactor, Duration guard) {}

    Tuning(Builder content, Policy policy, Weights weights, Metrics tuned, Metrics easy, boolean better) {
        super(content);
        this.policy = policy;
        this.weights = weights;
        this.tuned = tuned;
        this.easy = easy;
        this.better = better;
    }

    /** Returns the policy: EASY backfilling in the order of a weighted priority, with a starvation guard. */
    public Policy policy() {
        return policy;
    }

    /** Returns its weights and its guard. */
    public Weights weights() {
        return weights;
    }

    /** Returns its metrics on the unseen half. */
    public Metrics tuned() {
        return tuned;
    }

    /** Returns plain EASY's metrics on the unseen half. */
    public Metrics easy() {
        return easy;
    }

    /** Returns whether, on the unseen half, it beats EASY by at least 1% and keeps the limit on the longest wait. */
    public boolean isBetter() {
        return better;
    }
}
