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
        HIDDEN_GRAPHS,
        NO_CALLS,
        NO_STEPS,
        KERNELLESS_CALLS,
        OVERLAP_WITHOUT_KERNELS,
        /** The ranks are stages without a replica. */
        LONE_STAGES,
        NO_PEER,
        /** The ranks wait outside any recorded call. */
        UNRECORDED_WAIT,
        /** The ranks wait for others of their group that run other kernels. */
        UNLIKE_RANKS,
        /** The amount is the share of the capture that was judged. */
        LOW_COVERAGE,
        /** The amount is how far apart peers began the only step. */
        LATE_START,
        /** The ranks are faster than all their peers, by the share that the amount gives. */
        FAST_RANKS,
        /** The amount is the smallest slowdown that would show. */
        TOO_NOISY,
        ABSENT_RANKS,
        /** The ranks seem to wait for one that the profile does not know of. */
        UNKNOWN_SIZE,
        /** The rank is the only one that stalls, and does so more than once. */
        REPEATED_STALLS,
        /** The amount is the share of a step that evening the peers out would save. */
        UNEVEN,
        NO_REPLAY,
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
