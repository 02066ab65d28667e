package dev.rankscope.scheduling;

import dev.rankscope.core.Result;

/** The best policy that a search found on a log's first half, and how it does on the second. */
public final class Tuning extends Result {
    private final Policy policy;
    private final Metrics tuned;
    private final Metrics easy;
    private final boolean better;

    Tuning(Builder content, Policy policy, Metrics tuned, Metrics easy, boolean better) {
        super(content);
        this.policy = policy;
        this.tuned = tuned;
        this.easy = easy;
        this.better = better;
    }

    /** Returns the policy: EASY backfilling in the order of a weighted priority, with a starvation guard. */
    public Policy policy() {
        return policy;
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
