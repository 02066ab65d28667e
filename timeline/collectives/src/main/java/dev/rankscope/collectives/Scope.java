package dev.rankscope.collectives;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import java.util.Arrays;
import java.util.function.IntPredicate;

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

    /** Returns a test on the calls of the rank at a position. */
    IntPredicate callsOf(Matching matching, int rank) {
        RankData data = matching.ranks.get(rank);
        Calls calls = data.calls();
        boolean[] kinds = new boolean[calls.kinds().size()];
        for (int kind = 0; kind < kinds.length; kind++) {
            kinds[kind] = hasRank(data.rank())
                    && has(matching.groups[rank][kind], calls.kinds().get(kind));
        }
        boolean[] steps = new boolean[data.steps().size() + 1];
        for (int step = 0; step < steps.length; step++) {
            steps[step] = hasStep(step == 0 ? -1 : data.steps().get(step - 1).number());
        }
        return call -> kinds[calls.kindIndex(call)] && steps[calls.step(call) + 1];
    }
}
