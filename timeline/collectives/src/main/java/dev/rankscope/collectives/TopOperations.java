package dev.rankscope.collectives;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.Result;
import dev.rankscope.core.Summary;
import java.util.OptionalInt;

/** The matched collectives with the longest mean duration. */
public final class TopOperations extends Result {
    private final ImmutableList<Operation> operations;

    /**
     * One collective.
     *
     * @param step the step that launched it; empty if it lies outside all steps
     * @param durations over its members
     * @param shortestRank the member with the shortest duration, which arrived last
     * @param longestRank the member with the longest, which arrived first
     */
    public record Operation(
            String name, String group, OptionalInt step, Summary durations, int shortestRank, int longestRank) {}

    TopOperations(Builder content, ImmutableList<Operation> operations) {
        super(content);
        this.operations = operations;
    }

    /** Returns the collectives, the longest first. */
    public ImmutableList<Operation> operations() {
        return operations;
    }
}
