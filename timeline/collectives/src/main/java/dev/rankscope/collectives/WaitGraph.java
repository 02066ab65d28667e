package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Doubles;
import dev.rankscope.core.Chart;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Ids;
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

    /** A rank that waits for another; {@code nanos} is the waiting per step. */
    record Edge(int waiter, int cause, Communicator group, double nanos) {}

    /** A member of a set, with how long each other member waited per step in the rows to which it came last. */
    private record Membership(Matched set, double caused) {}

    private final Matching matching;
    private final List<List<Membership>> memberships;

    WaitGraph(AnalysisContext context, Ledger ledger, Scope scope) {
        matching = ledger.matching;
        memberships = Stream.<List<Membership>>generate(ArrayList::new)
                .limit(ledger.ranks())
                .toList();
        List<double[]> caused =
                context.workers().map(matching.sets.size(), set -> caused(matching.sets.get(set), scope));
        for (int i = 0; i < caused.size(); i++) {
            Matched set = matching.sets.get(i);
            for (int member = 0; member < set.members.size(); member++) {
                memberships
                        .get(set.members.get(member).rank)
                        .add(new Membership(set, caused.get(i)[member] / Math.max(1, ledger.steps.length)));
            }
        }
    }

    private static double[] caused(Matched set, Scope scope) {
        long[] durations = new long[set.members.size()];
        double[] caused = new double[durations.length];
        int stride = (set.size() / 2000) | 1;
        for (int row = 0; row < set.size() && durations.length > 1; row += stride) {
            if (scope.hasStep(set.step(row))) {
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
                    .forEach(membership -> carried.merge(membership.set.group, membership.caused, Double::sum));
            for (Membership membership : memberships.get(late)) {
                double nanos = carried.getOrDefault(membership.set.group, 0.0);
                for (Track member :
                        nanos > delay / 5 && membership.caused > 0 ? membership.set.members : List.<Track>of()) {
                    if (reached.add(member.rank)) {
                        edges.add(new Edge(member.rank, late, membership.set.group, nanos));
                        frontier.add(member.rank);
                    }
                }
            }
        }
        return edges;
    }

    /** Returns the waiting that the most awaited rank causes, for a run without a culprit. */
    List<Edge> heaviest() {
        double[] caused = Stats.of(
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
                    "rank " + matching.ranks.get(edge.waiter).rank() + " waits for rank "
                            + matching.ranks.get(edge.cause).rank() + " in " + edge.group.label() + ", about "
                            + Suspect.time(edge.nanos) + " per step"));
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
                                Integer.toString(matching.ranks.get(rank).rank()),
                                culprits.contains(rank)
                                        ? "source"
                                        : awaited.contains(rank) ? "waited for" : "only waits"))
                        .collect(toImmutableList()),
                arrows.build());
    }
}
