package dev.rankscope.core.job;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Quantile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One numbering of steps for all ranks. A profiler that starts late may count from its own start. Immutable. */
public final class StepIndex {
    /** Stands for the time outside all steps. */
    public static final int NONE = -1;

    /** The median over this many calls of a set outvotes a few that straddle a step's end. */
    private static final int SAMPLED_CALLS = 9;

    private final List<RankData> ranks;
    private final int[] behind;
    private final boolean marked;

    StepIndex(List<RankData> ranks, List<MatchedCalls> sets) {
        this.ranks = ranks;
        marked = 2 * ranks.stream().filter(rank -> !rank.steps().isEmpty()).count() > ranks.size();
        OffsetForest numbering = new OffsetForest(ranks.size());
        for (MatchedCalls set :
                ImmutableList.sortedCopyOf(Comparator.comparingInt(set -> -set.size()), marked ? sets : List.of())) {
            set.members().forEach(member -> tie(numbering, set.members().get(0), member));
        }
        Map<Integer, Long> latest = new HashMap<>();
        IntStream.range(0, ranks.size())
                .forEach(position -> latest.merge(numbering.root(position), numbering.ahead(position), Math::max));
        behind = IntStream.range(0, ranks.size())
                .map(position -> (int) (latest.getOrDefault(numbering.root(position), 0L) - numbering.ahead(position)))
                .toArray();
    }

    private static void tie(OffsetForest numbering, CallSequence first, CallSequence member) {
        if (numbering.between(first.position, member.position).isEmpty()) {
            long[] ahead = IntStream.range(0, SAMPLED_CALLS)
                    .map(i -> (int) ((first.size() - 1L) * i / (SAMPLED_CALLS - 1)))
                    .filter(row -> first.step(row) >= 0 && member.step(row) >= 0)
                    .mapToLong(row -> member.step(row) - (long) first.step(row))
                    .toArray();
            if (ahead.length > 0) {
                numbering.tie(first.position, member.position, Quantile.lowerMedian(ahead));
            }
        }
    }

    /** Returns whether most ranks mark their steps. */
    public boolean isMarked() {
        return marked;
    }

    /** Returns the job's number for the step at an index of a rank's own list. */
    public int number(int position, int index) {
        return ranks.get(position).steps().get(index).number() + behind[position];
    }

    /** Returns the number of the step that launched a call, or {@link #NONE}. */
    public int ofCall(int position, int call) {
        Calls calls = ranks.get(position).calls();
        return calls.hasStep(call) ? number(position, calls.step(call)) : NONE;
    }

    /** Returns the number of the step in which the first member launched a row, or {@link #NONE}. */
    public int ofRow(MatchedCalls set, int row) {
        CallSequence first = set.members().get(0);
        return ofCall(first.position, first.calls[row]);
    }
}
