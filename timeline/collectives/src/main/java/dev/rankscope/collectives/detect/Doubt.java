package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableSortedSet;
import java.util.Collection;

/**
 * Why a detector cannot tell.
 *
 * @param ranks the global ranks that it is about, if any
 * @param amount the number that the reason speaks of, if any
 */
public record Doubt(Reason reason, ImmutableSortedSet<Integer> ranks, double amount) {
    /** The reasons, the most basic first. */
    public enum Reason {
        ONE_RANK,
        NO_CALLS,
        /** The amount is the number of steps. */
        TOO_FEW_STEPS,
        NO_PEER,
        /** The amount is the smallest slowdown that would show. */
        TOO_NOISY,
        ABSENT_RANKS,
        EMPTY_BASELINE
    }

    static Doubt of(Reason reason) {
        return of(reason, 0);
    }

    static Doubt of(Reason reason, double amount) {
        return new Doubt(reason, ImmutableSortedSet.of(), amount);
    }

    static Doubt of(Reason reason, Collection<Integer> ranks) {
        return new Doubt(reason, ImmutableSortedSet.copyOf(ranks), 0);
    }
}
