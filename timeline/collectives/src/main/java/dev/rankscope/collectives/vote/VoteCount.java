package dev.rankscope.collectives.vote;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.CaseFormat;
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Ints;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.SummaryColumn;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.MatchedCalls;
import dev.rankscope.core.job.StepRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts the votes, and describes them in tables and charts. */
public final class VoteCount {
    private static final int MOST_BOXES = 1_500;

    private record Voted(
            MatchedCalls set,
            int row,
            ImmutableList<Integer> ranks,
            ImmutableIntArray members,
            long start,
            Summary summary) {}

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
                .background()
                .section(
                        "The classic vote",
                        "This is the slow-rank vote of msprof-analyze. In each collective of four or more ranks, a rank that arrives much later than the rest gets a vote. Votes are no verdict: healthy runs collect some, and a victim that its culprit has delayed can collect the most.")
                .table(Table.of("rank_stats", "Votes for arriving late", mostFirst)
                        .column(Heading.RANK, rank -> job.rank(rank).rank())
                        .column(
                                new Heading(
                                        "slowAffectCount",
                                        Unit.NONE,
                                        "Votes",
                                        "The collectives at which it arrived much later than the other members."),
                                rank -> counts[rank])
                        .build())
                .table(operations(ordered));
        if (!voted.isEmpty()) {
            result.chart(new Chart.RankBars(
                            new Chart.Labels(
                                    "Votes by rank",
                                    "How often each rank arrived much later than the rest of its group.",
                                    "rank",
                                    "votes"),
                            Unit.NONE,
                            job.ranks().stream().map(RankData::rank).collect(toImmutableList()),
                            ImmutableList.of(new Chart.Series(
                                    "votes",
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
                ImmutableList.Builder<Integer> ranks = ImmutableList.builder();
                long start = Long.MAX_VALUE;
                for (int member : late) {
                    ranks.add(set.members().get(member).data().rank());
                    start = Math.min(start, set.members().get(member).start(row));
                }
                voted.add(new Voted(
                        set, row, ranks.build(), ImmutableIntArray.copyOf(late), start, Summary.of(durations)));
            }
        }
        return voted;
    }

    private static Table operations(List<Voted> voted) {
        Table.Builder<Voted> table = Table.of("slow_op_stats", "Collectives with a vote", voted)
                .column(
                        new Heading(
                                "SlowRank", Unit.RANK, "Vote for", "The ranks that arrived much later than the rest."),
                        one -> Joiner.on(',').join(one.ranks))
                .column(
                        new Heading(
                                "OpName", Unit.NONE, "Collective", "The call's name, with its position in its group."),
                        one -> one.set.name(one.row))
                .column(
                        new Heading("GroupName", Unit.NONE, "Group", "The process group, by its name in the profile."),
                        one -> one.set.group().name())
                .column(
                        new Heading(
                                "Timestamp", Unit.INSTANT, "Start", "When the late rank arrived, on its own clock."),
                        Voted::start)
                .column(
                        new Heading("Count", Unit.NONE, "Members", "The ranks that took part."),
                        one -> one.summary.count());
        for (SummaryColumn part : EnumSet.range(SummaryColumn.MEAN, SummaryColumn.SUM)) {
            table.column(
                    part.heading(
                            CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, part.name()) + "(Us)",
                            Unit.MICROSECONDS),
                    one -> part.of(one.summary).doubleValue() / 1e3);
        }
        return table.largestFirst("Sum(Us)").build();
    }

    private static Chart boxes(List<Voted> voted) {
        int shown = Math.min(voted.size(), MOST_BOXES);
        String caption =
                "Each box is one collective's durations over its members. The rank that came last has the shortest, and gets the vote."
                        + (shown < voted.size()
                                ? " Shown are " + shown + " of " + voted.size() + ", evenly spread."
                                : "");
        return new Chart.Boxes(
                new Chart.Labels("Durations of the collectives with a vote", caption, "in execution order", "duration"),
                IntStream.range(0, shown)
                        .mapToObj(i -> voted.get((int) ((long) i * voted.size() / shown)))
                        .map(one -> new Chart.Box(
                                one.set.name(one.row),
                                one.ranks,
                                (double) one.summary.min(),
                                one.summary.q1(),
                                one.summary.median(),
                                one.summary.q3(),
                                (double) one.summary.max()))
                        .collect(toImmutableList()));
    }
}
