package dev.rankscope.collectives.stats;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.StepRange;
import java.util.Arrays;

/** The calls that a query is about. An empty set stands for all. */
public record CallFilter(
        StepRange steps, ImmutableSet<Integer> ranks, ImmutableSet<String> groups, ImmutableSet<String> types) {
    public static final CallFilter ALL =
            new CallFilter(StepRange.ALL, ImmutableSet.of(), ImmutableSet.of(), ImmutableSet.of());

    public CallFilter withSteps(int first, int last) {
        return new CallFilter(StepRange.of(first, last), ranks, groups, types);
    }

    public CallFilter withRanks(int... chosen) {
        checkArgument(chosen.length > 0, "Name at least one rank");
        return new CallFilter(steps, ImmutableSet.copyOf(Ints.asList(chosen)), groups, types);
    }

    public CallFilter withGroups(String... chosen) {
        checkArgument(chosen.length > 0, "Name at least one group");
        return new CallFilter(steps, ranks, ImmutableSet.copyOf(chosen), types);
    }

    public CallFilter withTypes(String... chosen) {
        checkArgument(chosen.length > 0, "Name at least one type");
        return new CallFilter(
                steps,
                ranks,
                groups,
                Arrays.stream(chosen).map(type -> CallKind.of(type).type()).collect(toImmutableSet()));
    }

    boolean hasRank(int rank) {
        return ranks.isEmpty() || ranks.contains(rank);
    }

    boolean has(Communicator group, String type) {
        return (groups.isEmpty() || groups.contains(group.name()) || groups.contains(group.role()))
                && (types.isEmpty() || types.contains(type));
    }

    @Override
    public String toString() {
        return steps
                + (ranks.isEmpty() ? "" : ", " + Text.numbered("rank", ranks))
                + (groups.isEmpty() ? "" : ", groups " + groups)
                + (types.isEmpty() ? "" : ", types " + types);
    }
}
