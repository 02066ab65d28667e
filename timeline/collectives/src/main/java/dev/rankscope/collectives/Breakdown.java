package dev.rankscope.collectives;

import com.google.common.collect.ImmutableSortedMap;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.Text;
import java.util.Optional;

/**
 * Communication calls by type, rank, group or step.
 *
 * @param <K> what they are grouped by
 */
public final class Breakdown<K> extends Result {
    private final ImmutableSortedMap<K, CallStats> stats;
    private final Optional<CallStats> others;

    Breakdown(Builder content, ImmutableSortedMap<K, CallStats> stats, Optional<CallStats> others) {
        super(content);
        this.stats = stats;
        this.others = others;
    }

    /** Returns the statistics of the calls that have no key: by step, those outside all steps. The table has them under -1. */
    public Optional<CallStats> others() {
        return others;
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
