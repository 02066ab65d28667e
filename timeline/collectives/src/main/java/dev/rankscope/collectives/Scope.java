package dev.rankscope.collectives;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.rankscope.core.data.CallKind;
import java.util.Arrays;

/** The calls that a query is about. An empty set stands for all. */
record Scope(
        int firstStep,
        int lastStep,
        ImmutableSet<Integer> ranks,
        ImmutableSet<String> groups,
        ImmutableSet<String> types) {
    static final Scope ALL = new Scope(-1, Integer.MAX_VALUE, ImmutableSet.of(), ImmutableSet.of(), ImmutableSet.of());

    Scope steps(int first, int last) {
        checkArgument(0 <= first && first <= last, "steps must be a range from 0 up: %s to %s", first, last);
        return new Scope(first, last, ranks, groups, types);
    }

    Scope ranks(int... chosen) {
        checkArgument(chosen.length > 0, "Name at least one rank");
        return new Scope(firstStep, lastStep, ImmutableSet.copyOf(Ints.asList(chosen)), groups, types);
    }

    Scope groups(String... chosen) {
        checkArgument(chosen.length > 0, "Name at least one group");
        return new Scope(firstStep, lastStep, ranks, ImmutableSet.copyOf(chosen), types);
    }

    Scope types(String... chosen) {
        checkArgument(chosen.length > 0, "Name at least one type");
        return new Scope(
                firstStep,
                lastStep,
                ranks,
                groups,
                Arrays.stream(chosen).map(type -> CallKind.of(type).type()).collect(toImmutableSet()));
    }

    /** -1 stands for the time outside all steps. */
    boolean hasStep(int number) {
        return firstStep <= number && number <= lastStep;
    }

    boolean hasRank(int rank) {
        return ranks.isEmpty() || ranks.contains(rank);
    }

    boolean has(Communicator group, CallKind kind) {
        return (groups.isEmpty() || groups.contains(group.name) || groups.contains(group.role))
                && (types.isEmpty() || types.contains(kind.type()));
    }
}
