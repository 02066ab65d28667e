package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import dev.rankscope.collectives.detect.Suspect;
import dev.rankscope.core.Chart;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Draws how delays spread. Ranks that a delay reaches in the same way are one node, so that any job fits. */
final class WaitChart {
    private static final int MOST_SUSPECTS = 8;
    private static final int MOST_NODES = 24;

    /** How one suspect's delay reaches a rank. Only the first hop tells groups apart; later ones have a group per rank. */
    private record Way(int suspect, int distance, Optional<Communicator> group) {}

    private WaitChart() {}

    /** {@code spreads} has each suspect's edges, the nearest first. */
    static void addTo(
            Result.Builder result, AlignedJob job, List<Suspect> suspects, List<List<WaitGraph.Edge>> spreads) {
        Map<Integer, Set<Way>> ways = new LinkedHashMap<>();
        List<WaitGraph.Edge> edges = new ArrayList<>();
        Set<Integer> sources =
                suspects.stream().flatMap(suspect -> suspect.sources().stream()).collect(toImmutableSet());
        for (int i = 0; i < Math.min(MOST_SUSPECTS, suspects.size()); i++) {
            Map<Integer, Integer> distance = new HashMap<>();
            for (int source : spreads.get(i).isEmpty()
                    ? Set.<Integer>of()
                    : suspects.get(i).sources()) {
                ways.putIfAbsent(source, Set.of(new Way(i, 0, Optional.empty())));
            }
            for (WaitGraph.Edge edge : spreads.get(i)) {
                int hops = distance.getOrDefault(edge.cause(), 0) + 1;
                distance.put(edge.waiter(), hops);
                if (!sources.contains(edge.waiter())) {
                    edges.add(edge);
                    ways.computeIfAbsent(edge.waiter(), unseen -> new HashSet<>())
                            .add(new Way(
                                    i,
                                    hops,
                                    Optional.of(edge.group()).filter(group -> hops == 1 && job.size() <= MOST_NODES)));
                }
            }
        }
        List<Map.Entry<Set<Way>, Collection<Integer>>> nodes =
                Multimaps.index(ways.keySet(), rank -> requireNonNull(ways.get(rank))).asMap().entrySet().stream()
                        .sorted(Comparator.comparingInt(node -> distance(node.getKey())))
                        .limit(MOST_NODES)
                        .toList();
        Map<Integer, Integer> nodeOf = new HashMap<>();
        IntStream.range(0, nodes.size())
                .forEach(node -> nodes.get(node).getValue().forEach(rank -> nodeOf.put(rank, node)));
        ImmutableList<Chart.Arrow> arrows = Multimaps.index(
                        edges,
                        edge -> List.of(nodeOf.getOrDefault(edge.waiter(), -1), nodeOf.getOrDefault(edge.cause(), -1)))
                .asMap()
                .entrySet()
                .stream()
                .filter(alike -> !alike.getKey().contains(-1)
                        && !alike.getKey().get(0).equals(alike.getKey().get(1)))
                .map(alike -> arrow(alike.getKey().get(0), alike.getKey().get(1), alike.getValue()))
                .collect(toImmutableList());
        if (!arrows.isEmpty()) {
            result.section(
                            "Who waits for whom",
                            "An arrow points from ranks that wait to those that they wait for.",
                            suspects.stream().map(Suspect::kind).toArray(FindingKind[]::new))
                    .chart(new Chart.Graph(
                            new Chart.Labels(
                                    "How the delay spreads",
                                    "Ranks that it reaches in the same way share a box."
                                            + (suspects.size() > MOST_SUSPECTS
                                                    ? " Only the " + MOST_SUSPECTS + " largest delays are followed."
                                                    : "")
                                            + (nodeOf.size() < ways.size() ? " The farthest ranks are left out." : ""),
                                    "",
                                    ""),
                            nodes.stream()
                                    .map(node -> new Chart.Node(job.global(node.getValue()), distance(node.getKey())))
                                    .collect(toImmutableList()),
                            arrows));
        }
    }

    private static int distance(Set<Way> ways) {
        return ways.stream().mapToInt(Way::distance).max().orElse(0);
    }

    private static Chart.Arrow arrow(int from, int to, Collection<WaitGraph.Edge> edges) {
        double nanos =
                edges.stream().mapToDouble(WaitGraph.Edge::nanos).average().orElse(0);
        return new Chart.Arrow(
                from,
                to,
                nanos,
                "In "
                        + FindingText.labels(edges.stream()
                                .map(WaitGraph.Edge::group)
                                .distinct()
                                .toList()) + ", for about " + FindingText.time(nanos) + " per step");
    }
}
