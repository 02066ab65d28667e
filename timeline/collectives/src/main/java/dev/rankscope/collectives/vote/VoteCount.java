package dev.rankscope.collectives.vote;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Ints;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Result;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.MatchedCalls;
import dev.rankscope.core.job.StepRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Counts the votes, and describes them in tables and charts. */
public final class VoteCount {
    private static final int MOST_BOXES = 1_500;

    private record Voted(
            MatchedCalls set, int row, String ranks, ImmutableIntArray members, long start, Summary summary) {}

    /** Everything that a vote holds. */
    public record Ballot(Result.Builder content, ImmutableSortedMap<Integer, Integer> votes) {}

    private VoteCount() {}

    public static Ballot in(Workers workers, AlignedJob job, StepRange range) {
        List<MatchedCalls> eligible = job.sets().stream()
                .filter(set -> set.isCollective() && set.members().size() >= LateMembers.FEWEST)
                .toList();
        List<Voted> voted = new ArrayList<>();
        workers.map(eligible.size(), set -> votedIn(job, eligible.get(set), range))
                .forEach(voted::addAll);
        // Execution order needs one clock, so offsets are taken out for sorting, though not in the table.
        long[] aligned = voted.stream()
                .mapToLong(one -> job.clocks()
                        .align(one.set.members().get(one.members.get(0)).position(), one.start))
                .toArray();
        List<Voted> ordered = Arrays.stream(Order.by(aligned.length, i -> aligned[i]))
                .mapToObj(voted::get)
                .toList();
        int[] counts = new int[job.size()];
        voted.forEach(one -> one.members.forEach(
                member -> counts[one.set.members().get(member).position()]++));
        List<Integer> mostFirst = Ints.asList(Order.by(counts.length, rank -> -counts[rank]));
        Map<Integer, Integer> votes = new HashMap<>();
        mostFirst.stream()
                .filter(rank -> counts[rank] > 0)
                .forEach(rank -> votes.put(job.rank(rank).rank(), counts[rank]));

        String summary = eligible.isEmpty()
                ? "There is no vote: it needs collectives matched on four or more ranks."
                : voted.isEmpty()
                        ? "No rank gets a vote for arriving late."
                        : "In the classic vote, which can also name victims, rank "
                                + job.rank(mostFirst.get(0)).rank() + " gets "
                                + counts[mostFirst.get(0)]
                                + " of " + Text.count(Arrays.stream(counts).sum(), "vote") + ".";
        Result.Builder result = job.result(summary)
                .table(Table.of("rank_stats", "Votes for arriving late", mostFirst)
                        .column("rankId", rank -> job.rank(rank).rank())
                        .column("slowAffectCount", rank -> counts[rank])
                        .build())
                .table(operations(ordered));
        if (!voted.isEmpty()) {
            result.chart(new Chart.Bars(
                            new Chart.Labels(
                                    "Votes by rank",
                                    "How often each rank arrived much later than the rest of its group. A victim of another rank collects votes too.",
                                    "rank",
                                    "slowAffectCount"),
                            job.ranks().stream()
                                    .map(rank -> Integer.toString(rank.rank()))
                                    .collect(toImmutableList()),
                            ImmutableList.of(new Chart.Series(
                                    "slowAffectCount",
                                    ImmutableDoubleArray.copyOf(
                                            Arrays.stream(counts).asDoubleStream())))))
                    .chart(boxes(ordered));
        }
        return new Ballot(result, ImmutableSortedMap.copyOf(votes));
    }

    private static List<Voted> votedIn(AlignedJob job, MatchedCalls set, StepRange range) {
        List<Voted> voted = new ArrayList<>();
        long[] durations = new long[set.members().size()];
        long[] spare = new long[durations.length];
        for (int row = 0; row < set.size(); row++) {
            set.durations(row, durations);
            int[] late = LateMembers.in(durations, spare);
            if (late.length > 0 && range.contains(job.steps().ofRow(set, row))) {
                StringJoiner ranks = new StringJoiner(",");
                long start = Long.MAX_VALUE;
                for (int member : late) {
                    ranks.add(Integer.toString(set.members().get(member).data().rank()));
                    start = Math.min(start, set.members().get(member).start(row));
                }
                voted.add(new Voted(
                        set, row, ranks.toString(), ImmutableIntArray.copyOf(late), start, Summary.of(durations)));
            }
        }
        return voted;
    }

    private static Table operations(List<Voted> voted) {
        return Table.of("slow_op_stats", "Collectives with a vote, in microseconds", voted)
                .column("SlowRank", Voted::ranks)
                .column("OpName", one -> one.set.name(one.row))
                .column("GroupName", one -> one.set.group().name())
                .column("Timestamp", Voted::start)
                .column("Count", one -> one.summary.count())
                .column("Mean(Us)", one -> one.summary.mean() / 1e3)
                .column("Std(Us)", one -> one.summary.deviation() / 1e3)
                .column("Min(Us)", one -> one.summary.min() / 1e3)
                .column("Q1(Us)", one -> one.summary.q1() / 1e3)
                .column("Median(Us)", one -> one.summary.median() / 1e3)
                .column("Q3(Us)", one -> one.summary.q3() / 1e3)
                .column("Max(Us)", one -> one.summary.max() / 1e3)
                .column("Sum(Us)", one -> one.summary.sum() / 1e3)
                .build();
    }

    private static Chart boxes(List<Voted> voted) {
        int shown = Math.min(voted.size(), MOST_BOXES);
        String caption =
                "Each box is one collective's durations over its members, coloured by the rank that got the vote. A minimum far below the first quartile means that most ranks waited for a few."
                        + (shown < voted.size()
                                ? " Shown are " + shown + " of " + voted.size() + ", evenly spread."
                                : "");
        return new Chart.Boxes(
                new Chart.Labels("Collectives with a vote", caption, "in execution order", "duration, ms"),
                IntStream.range(0, shown)
                        .mapToObj(i -> voted.get((int) ((long) i * voted.size() / shown)))
                        .map(one -> new Chart.Box(
                                one.set.name(one.row),
                                "rank " + one.ranks,
                                one.summary.min() / 1e6,
                                one.summary.q1() / 1e6,
                                one.summary.median() / 1e6,
                                one.summary.q3() / 1e6,
                                one.summary.max() / 1e6))
                        .collect(toImmutableList()));
    }
}
