package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Result;
import dev.rankscope.scheduling.tune.WeightSearch;
import dev.rankscope.scheduling.tune.WeightsFile;
import java.nio.file.Path;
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
    public record Weights(ImmutableMap<String, Double> byFactor, Duration guard) {
        /**
         * Reads weights that {@link #text} gave.
         *
         * @throws InputException if the file has anything else
         */
        public static Weights open(Path file) {
            return WeightsFile.read(file);
        }

        /** Reads weights, as {@link #open(Path)} does. */
        public static Weights open(String file) {
            return open(Path.of(file));
        }

        /** Returns them as lines of a name and a number, to be saved. */
        public String text() {
            return WeightsFile.text(this);
        }

        /** Returns EASY backfilling with these weights and this guard, under the name {@code tuned}. */
        public Policy policy() {
            Priority priority = Priority.of(WeightSearch.FACTORS.get(0), 0);
            for (Factor factor : WeightSearch.FACTORS) {
                priority = priority.with(factor, byFactor.getOrDefault(factor.name(), 0.0));
            }
            return Policy.easy("tuned", priority.guarded(guard));
        }
    }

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
