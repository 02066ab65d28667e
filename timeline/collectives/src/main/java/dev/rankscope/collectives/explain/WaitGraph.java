package dev.rankscope.collectives.explain;

import dev.rankscope.collectives.detect.Suspect;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import dev.rankscope.core.job.StepRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Who waits for whom, and through which groups. */
final class WaitGraph {

    /** Each round passes over the calls once, and uncovers at least one hidden culprit. */
    private static final int MOST_ROUNDS = 4;

    private static final int SAMPLED_ROWS = 2_000;

    /** A rank that waits for another; {@code nanos} is the waiting per step. */
    record Edge(int waiter, int cause, Communicator group, double nanos) {}

    /** A member of a set, with how long each other member waited per step in the rows to which it came last. */
    private record Membership(MatchedCalls set, double caused) {}

    private final AlignedJob job;
    private final Set<Integer> ignored;
    private final List<List<Membership>> memberships;

    /** The ranks at the positions {@code ignored} are left out of every collective, to show whom the rest would still wait for. */
    private WaitGraph(Workers workers, Evidence evidence, Set<Integer> ignored) {
        job = evidence.job();
        this.ignored = ignored;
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
        int[] counted = IntStream.range(0, durations.length)
                .filter(member -> !ignored.contains(set.members().get(member).position()))
                .toArray();
        int stride = (set.size() / SAMPLED_ROWS) | 1;
        for (int row = 0; row < set.size() && counted.length > 1; row += stride) {
            if (range.contains(job.steps().ofRow(set, row))) {
                set.durations(row, durations);
                int last = counted[0];
                long sum = 0;
                for (int member : counted) {
                    sum += durations[member];
                    last = durations[member] < durations[last] ? member : last;
                }
                caused[last] += stride * (double) (sum - durations[last] * counted.length) / (counted.length - 1);
            }
        }
        return caused;
    }

    /** Returns each suspect's edges. One that a slower suspect hides is followed again, without those that were seen. */
    static List<List<Edge>> spreads(Workers workers, Evidence evidence, List<Suspect> suspects) {
        List<List<Edge>> spreads = new ArrayList<>(Collections.nCopies(suspects.size(), List.of()));
        Set<Integer> seen = new HashSet<>();
        for (int round = 0; round < MOST_ROUNDS && spreads.contains(List.of()); round++) {
            WaitGraph graph = new WaitGraph(workers, evidence, Set.copyOf(seen));
            for (int i = 0; i < suspects.size(); i++) {
                if (spreads.get(i).isEmpty() && (round == 0 || suspects.get(i).isCulprit())) {
                    spreads.set(
                            i,
                            graph.spread(
                                    suspects.get(i).sources(), suspects.get(i).delay()));
                    seen.addAll(
                            spreads.get(i).isEmpty()
                                    ? Set.of()
                                    : suspects.get(i).sources());
                }
            }
            if (seen.size() == graph.ignored.size()) {
                break;
            }
        }
        return spreads;
    }

    /** Follows a delay outwards from its sources, and returns the edge by which each victim was first reached. */
    private List<Edge> spread(Set<Integer> sources, double delay) {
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
                    if (!ignored.contains(member.position()) && reached.add(member.position())) {
                        edges.add(new Edge(member.position(), late, membership.set.group(), nanos));
                        frontier.add(member.position());
                    }
                }
            }
        }
        return edges;
    }
}
