package dev.rankscope.collectives.whatif;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rankscope.collectives.measure.GroupComparison;
import dev.rankscope.collectives.measure.GroupTransfers;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Collection;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/** What a replay changes: the own time of some ranks, and the transfer time of some collectives. Immutable. */
public final class Intervention {
    public static final Intervention NONE = new Intervention(ImmutableListMultimap.of(), ImmutableMap.of());

    /** For each rank, its scalings by step. They are worked out only for the steps that are replayed. */
    private final ImmutableListMultimap<Integer, IntFunction<Scaling>> scalings;

    private final ImmutableMap<MatchedCalls, IntToLongFunction> transfers;

    private Intervention(
            ImmutableListMultimap<Integer, IntFunction<Scaling>> scalings,
            ImmutableMap<MatchedCalls, IntToLongFunction> transfers) {
        this.scalings = scalings;
        this.transfers = transfers;
    }

    /** Returns all of these at once. */
    public static Intervention of(Collection<Intervention> parts) {
        ImmutableListMultimap.Builder<Integer, IntFunction<Scaling>> scalings = ImmutableListMultimap.builder();
        ImmutableMap.Builder<MatchedCalls, IntToLongFunction> transfers = ImmutableMap.builder();
        for (Intervention part : parts) {
            scalings.putAll(part.scalings);
            transfers.putAll(part.transfers);
        }
        return new Intervention(scalings.build(), transfers.buildKeepingLast());
    }

    static Intervention onRank(int rank, IntFunction<Scaling> bySteps) {
        return new Intervention(ImmutableListMultimap.of(rank, bySteps), ImmutableMap.of());
    }

    /** Scales the work of some ranks in every step. */
    public static Intervention scaleWork(StepTimes times, Collection<Integer> ranks, double factor) {
        Scaling scaling = Scaling.ofWork(times, factor);
        return of(ranks.stream().map(rank -> onRank(rank, step -> scaling)).toList());
    }

    /** Limits the transfer of each collective in some sets. */
    public static Intervention limitTransfers(Collection<MatchedCalls> sets, GroupTransfers.RowValue longest) {
        return new Intervention(
                ImmutableListMultimap.of(), Maps.toMap(sets, set -> row -> (long) longest.of(set, row)));
    }

    /** Makes a group's transfers take no longer than its siblings'. */
    public static Intervention normalise(GroupComparison group) {
        return limitTransfers(group.transfers().sets(), group::normal);
    }

    Scaling scaling(int rank, int step) {
        Scaling all = Scaling.SAME;
        for (IntFunction<Scaling> part : scalings.get(rank)) {
            all = all.and(part.apply(step));
        }
        return all;
    }

    ImmutableMap<MatchedCalls, IntToLongFunction> transfers() {
        return transfers;
    }
}
