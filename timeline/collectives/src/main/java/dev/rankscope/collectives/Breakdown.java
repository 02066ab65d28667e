package dev.rankscope.collectives;

import com.google.common.collect.ImmutableSortedMap;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.Text;

/**
 * Communication calls by type, rank, group or step.
 *
 * @param <K> what they are grouped by
 */
public final class Breakdown<K> extends Result {
    private final ImmutableSortedMap<K, CallStats> stats;

    Breakdown(Builder content, ImmutableSortedMap<K, CallStats> stats) {
        super(content);
        this.stats = stats;
    }

    /** Returns the statistics of each key that has calls. */
    public ImmutableSortedMap<K, CallStats> stats() {
        return stats;
    }

    /**
     * Returns the statistics of one key.
     *
     * @throws IllegalArgumentException if it has no calls
     */
    public CallStats get(K key) {
        CallStats found = stats.get(key);
        if (found == null) {
            throw new IllegalArgumentException(
                    "No calls for " + key + "; there are some for " + Text.some(stats.keySet()));
        }
        return found;
    }
}
