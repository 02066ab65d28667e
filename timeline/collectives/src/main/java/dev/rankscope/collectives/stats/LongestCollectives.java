package dev.rankscope.collectives.stats;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import dev.rankscope.collectives.TopOperations;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.MatchedCalls;
import dev.rankscope.core.job.StepIndex;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.PriorityQueue;

/** Lists the longest collectives. */
public final class LongestCollectives {
    private static final Comparator<Row> SHORTEST_FIRST =
            Comparator.comparingLong(Row::mean).thenComparingInt(row -> -row.set.id(row.row));

    private record Row(MatchedCalls set, int row, long mean) {
        long[] durations() {
            long[] durations = new long[set.members().size()];
            set.durations(row, durations);
            return durations;
        }

        int rankWith(long duration) {
            return set.members()
                    .get(Longs.indexOf(durations(), duration))
                    .data()
                    .rank();
        }
    }

    private LongestCollectives() {}

    /** Returns a set's longest rows. */
    private static Collection<Row> longest(AlignedJob job, MatchedCalls set, CallFilter filter, int count) {
        long[] sums = new long[set.size()];
        for (CallSequence member : set.members()) {
            for (int row = 0; row < sums.length; row++) {
                sums[row] += member.duration(row);
            }
        }
        PriorityQueue<Row> longest = new PriorityQueue<>(SHORTEST_FIRST);
        for (int row = 0; row < sums.length; row++) {
            long mean = sums[row] / set.members().size();
            if ((longest.size() < count || mean > longest.element().mean)
                    && filter.steps().contains(job.steps().ofRow(set, row))) {
                longest.add(new Row(set, row, mean));
                if (longest.size() > count) {
                    longest.remove();
                }
            }
        }
        return longest;
    }

    public static ImmutableList<TopOperations.Operation> in(
            Workers workers, AlignedJob job, CallFilter filter, int count) {
        List<MatchedCalls> sets = job.sets().stream()
                .filter(set -> set.isCollective()
                        && filter.has(set.group(), set.type())
                        && set.members().stream()
                                .anyMatch(member -> filter.hasRank(member.data().rank())))
                .toList();
        return workers.map(sets.size(), set -> longest(job, sets.get(set), filter, count)).stream()
                .flatMap(Collection::stream)
                .sorted(SHORTEST_FIRST.reversed())
                .limit(count)
                .map(row -> describe(job, row))
                .collect(toImmutableList());
    }

    private static TopOperations.Operation describe(AlignedJob job, Row row) {
        Summary durations = Summary.of(row.durations());
        int step = job.steps().ofRow(row.set, row.row);
        return new TopOperations.Operation(
                row.set.name(row.row),
                row.set.group().name(),
                step == StepIndex.NONE ? OptionalInt.empty() : OptionalInt.of(step),
                durations,
                row.rankWith(durations.min()),
                row.rankWith(durations.max()));
    }

    public static Table table(List<TopOperations.Operation> operations) {
        return Table.of("top_ops", "The longest collectives", operations)
                .column(CallHeadings.OPERATION, TopOperations.Operation::name)
                .column(CallHeadings.GROUP, TopOperations.Operation::group)
                .column(Heading.STEP, operation -> operation.step().orElse(StepIndex.NONE))
                .summary(TopOperations.Operation::durations)
                .column(CallHeadings.LAST, TopOperations.Operation::shortestRank)
                .column(CallHeadings.FIRST, TopOperations.Operation::longestRank)
                .build();
    }
}
