package dev.rankscope.collectives;

import com.google.common.primitives.Longs;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.AnalysisContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Lists the longest collectives. */
final class TopOperations {
    private static final Comparator<Row> SHORTEST_FIRST =
            Comparator.comparingLong(Row::mean).thenComparingInt(row -> -row.set.firstId - row.row);

    private record Row(Matched set, int row, long mean) {
        long[] durations() {
            long[] durations = new long[set.members.size()];
            set.durations(row, durations);
            return durations;
        }

        int rankWith(long duration) {
            return set.members.get(Longs.indexOf(durations(), duration)).data.rank();
        }
    }

    private record Top(Row row, Summary summary) {}

    private TopOperations() {}

    /** Returns a set's longest rows. */
    private static Collection<Row> longest(Matched set, Scope scope, int count) {
        long[] sums = new long[set.size()];
        for (Track member : set.members) {
            for (int row = 0; row < sums.length; row++) {
                sums[row] += member.duration(row);
            }
        }
        PriorityQueue<Row> longest = new PriorityQueue<>(SHORTEST_FIRST);
        for (int row = 0; row < sums.length; row++) {
            long mean = sums[row] / set.members.size();
            if ((longest.size() < count || mean > longest.element().mean) && scope.hasStep(set.step(row))) {
                longest.add(new Row(set, row, mean));
                if (longest.size() > count) {
                    longest.remove();
                }
            }
        }
        return longest;
    }

    static Table table(AnalysisContext context, Matching matching, Scope scope, int count) {
        List<Matched> sets = matching.sets.stream()
                .filter(set -> set.isCollective()
                        && scope.has(set.group, set.kind(0))
                        && set.members.stream().anyMatch(member -> scope.hasRank(member.data.rank())))
                .toList();
        List<Top> rows = context.workers().map(sets.size(), set -> longest(sets.get(set), scope, count)).stream()
                .flatMap(Collection::stream)
                .sorted(SHORTEST_FIRST.reversed())
                .limit(count)
                .map(row -> new Top(row, Summary.of(row.durations())))
                .toList();
        Table.Builder<Top> table = Table.of("top_ops", "The longest collectives", rows)
                .column("operation", top -> top.row.set.name(top.row.row))
                .column("group", top -> top.row.set.group.name)
                .column("step", top -> top.row.set.step(top.row.row));
        return table.summary(Top::summary)
                .column("minRank", top -> top.row.rankWith(top.summary.min()))
                .column("maxRank", top -> top.row.rankWith(top.summary.max()))
                .build();
    }
}
