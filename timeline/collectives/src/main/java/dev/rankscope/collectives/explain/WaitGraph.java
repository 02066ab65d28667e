package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Doubles;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.Chart;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import dev.rankscope.core.job.StepRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Who waits for whom, and through which groups. */
final class WaitGraph {
    private static final int MOST_NODES = 32;
    private static final int SAMPLED_ROWS = 2_000;

    /** A rank that waits for another; {@code nanos} is the waiting per step. */
    record Edge(int waiter, int cause, Communicator group, double nanos) {}

    /** A member of a set, with how long each other member waited per step in the rows to which it came last. */
    private record Membership(MatchedCalls set, double caused) {}

    private final AlignedJob job;
    private final List<List<Membership>> memberships;

    WaitGraph(Workers workers, Evidence evidence) {
        job = evidence.job();
        memberships = Stream.<List<Membership>>generate(ArrayList::new)
                .limit(job.size())
                .toList();
        List<double[]> caused =
                workers.map(job.sets().size(), set -> caused(job.sets().get(set), evidence.range()));
        for (int i = 0; i < caused.size(); i++) {
            MatchedCalls set = job.sets().get(i);
            for (int member = 0; member < set.members().size(); member++) {
                memberships
                        .get(set.members().get(member).position())
                        .add(new Membership(
                                set,
                                caused.get(i)[member]
                                        / Math.max(1, evidence.times().steps())));
            }
        }
    }

    private double[] caused(MatchedCalls set, StepRange range) {
        long[] durations = new long[set.members().size()];
        double[] caused = new double[durations.length];
        int stride = (set.size() / SAMPLED_ROWS) | 1;
        for (int row = 0; row < set.size() && durations.length > 1; row += stride) {
            if (range.contains(job.steps().ofRow(set, row))) {
                set.durations(row, durations);
                int last = 0;
                long sum = 0;
                for (int member = 0; member < durations.length; member++) {
                    sum += durations[member];
                    last = durations[member] < durations[last] ? member : last;
                }
                caused[last] += stride * (double) (sum - durations[last] * durations.length) / (durations.length - 1);
            }
        }
        return caused;
    }

    /** Follows a delay outwards from its sources, and returns the edge by which each victim was first reached. */
    List<Edge> spread(Set<Integer> sources, double delay) {
        List<Edge> edges = new ArrayList<>();
        Set<Integer> reached = new HashSet<>(sources);
        Deque<Integer> frontier = new ArrayDeque<>(new TreeSet<>(sources));
        Map<Communicator, Double> carried = new HashMap<>();
        while (!frontier.isEmpty()) {
            int late = frontier.remove();
            memberships
                    .get(late)
                    .forEach(membership -> carried.merge(membership.set.group(), membership.caused, Double::sum));
            for (Membership membership : memberships.get(late)) {
                double nanos = carried.getOrDefault(membership.set.group(), 0.0);
                for (CallSequence member : nanos > Thresholds.VICTIM_SHARE * delay && membership.caused > 0
                        ? membership.set.members()
                        : List.<CallSequence>of()) {
                    if (reached.add(member.position())) {
                        edges.add(new Edge(member.position(), late, membership.set.group(), nanos));
                        frontier.add(member.position());
                    }
                }
            }
        }
        return edges;
    }

    /** Returns the waiting that the most awaited rank causes, for a run without a culprit. */
    List<Edge> heaviest() {
        double[] caused = Samples.of(
                memberships.size(),
                rank -> memberships.get(rank).stream()
                        .mapToDouble(Membership::caused)
                        .sum());
        double most = Doubles.max(caused);
        return spread(Set.of(Doubles.indexOf(caused, most)), most);
    }

    Chart chart(List<Edge> edges, Set<Integer> culprits) {
        Ids<Integer> nodes = new Ids<>();
        ImmutableList.Builder<Chart.Arrow> arrows = ImmutableList.builder();
        int shown = 0;
        for (; shown < edges.size() && nodes.size() < MOST_NODES; shown++) {
            Edge edge = edges.get(shown);
            int cause = nodes.of(edge.cause);
            arrows.add(new Chart.Arrow(
                    nodes.of(edge.waiter),
                    cause,
                    edge.nanos,
                    "rank " + job.rank(edge.waiter).rank() + " waits for rank "
                            + job.rank(edge.cause).rank() + " in " + edge.group.label() + ", about "
                            + FindingText.time(edge.nanos) + " per step"));
        }
        Set<Integer> awaited = edges.stream().map(Edge::cause).collect(toImmutableSet());
        return new Chart.Graph(
                new Chart.Labels(
                        "Who waits for whom",
                        "An arrow points from a rank to the one that it waits for; follow the arrows to the source."
                                + (shown < edges.size()
                                        ? " Shown are the nearest " + shown + " of " + edges.size() + " waiting ranks."
                                        : ""),
                        "",
                        ""),
                nodes.toList().stream()
                        .map(rank -> new Chart.Node(
                                Integer.toString(job.rank(rank).rank()),
                                culprits.contains(rank)
                                        ? "source"
                                        : awaited.contains(rank) ? "waited for" : "only waits"))
                        .collect(toImmutableList()),
                arrows.build());
    }
}
