package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Ranks that do the same work, and so can be compared: those of one pipeline stage with a like mix of calls.
 *
 * @param ranks their positions
 * @param stage their pipeline stage, counted among those seen, or -1 in a job without a pipeline
 */
record Peers(ImmutableList<Integer> ranks, int stage) {

    /** Sorts the ranks into peers, and discards from the ledger each step in which a rank lacks calls that its peers have. */
    static List<Peers> in(Ledger ledger) {
        Matching matching = ledger.matching;
        Clocks pipelines = new Clocks(ledger.ranks());
        Set<Communicator> collective = new LinkedHashSet<>();
        Set<Communicator> chains = new LinkedHashSet<>();
        for (int rank = 0; rank < ledger.ranks(); rank++) {
            for (int kind = 0; kind < matching.groups[rank].length; kind++) {
                (matching.ranks.get(rank).calls().kinds().get(kind).pointToPoint() ? chains : collective)
                        .add(matching.groups[rank][kind]);
            }
        }
        matching.sets.stream()
                .filter(set -> set.pointToPoint)
                .forEach(set -> pipelines.tie(set.members.get(0).rank, set.members.get(1).rank, 0));
        // A group of everyone does not say who talks to whom.
        chains.stream()
                .filter(group -> group.callers.size() < ledger.ranks())
                .forEach(group -> join(pipelines, group.callers));

        Clocks stages = new Clocks(ledger.ranks());
        for (Communicator group : collective) {
            boolean acrossStages =
                    group.callers.stream().map(pipelines::root).distinct().count() < group.callers.size()
                            || group.callers.size() == ledger.ranks()
                            || group.role.matches("(?i).*(embd|embedding).*");
            if (!acrossStages) {
                join(stages, group.callers);
            }
        }
        Map<Integer, List<Integer>> byStage = new LinkedHashMap<>();
        IntStream.range(0, ledger.ranks())
                .forEach(rank -> byStage.computeIfAbsent(
                                chains.isEmpty() ? 0 : stages.root(rank), root -> new ArrayList<>())
                        .add(rank));
        List<Peers> all = new ArrayList<>();
        int stage = 0;
        for (List<Integer> ranks : byStage.values()) {
            for (List<Integer> alike : byMixOfCalls(ledger, ranks)) {
                all.add(new Peers(ImmutableList.copyOf(alike), chains.isEmpty() ? -1 : stage));
            }
            stage++;
        }
        all.forEach(peers -> peers.discardIncomplete(ledger));
        return all;
    }

    private static void join(Clocks sets, SortedSet<Integer> ranks) {
        ranks.forEach(rank -> sets.tie(ranks.first(), rank, 0));
    }

    /** Ranks with other duties, such as rollout beside training, make other calls. */
    private static Collection<List<Integer>> byMixOfCalls(Ledger ledger, List<Integer> ranks) {
        Map<Mix, List<Integer>> mixes = new LinkedHashMap<>();
        for (int rank : ranks) {
            Mix mix = new Mix(
                    ledger.matching.ranks.get(rank).calls().kinds().stream()
                            .map(CallKind::type)
                            .collect(toImmutableSet()),
                    Arrays.stream(ledger.calls[rank]).max().orElse(0));
            mixes.computeIfAbsent(
                            mixes.keySet().stream()
                                    .filter(mix::resembles)
                                    .findFirst()
                                    .orElse(mix),
                            first -> new ArrayList<>())
                    .add(rank);
        }
        return mixes.values();
    }

    private record Mix(ImmutableSet<String> types, int callsPerStep) {
        boolean resembles(Mix other) {
            return Sets.symmetricDifference(types, other.types).size() <= Math.min(1, types.size() - 1)
                    && 3 * Math.abs(callsPerStep - other.callsPerStep) <= Math.max(callsPerStep, other.callsPerStep);
        }
    }

    /** The time of a lost call would pass for the rank's own. */
    private void discardIncomplete(Ledger ledger) {
        int[] most = new int[ledger.steps.length];
        ranks.forEach(rank -> Arrays.setAll(most, step -> Math.max(most[step], ledger.calls[rank][step])));
        double typical = Stats.median(Stats.of(most.length, step -> most[step]));
        Set<Integer> lacking = new TreeSet<>();
        for (int rank : ranks) {
            // A rank may always make a few calls less, as one that logs nothing does; but a lost collective never
            // passes.
            int[] calls = ledger.calls[rank];
            double usualShortfall = ledger.matching.lacksCalls(rank)
                    ? 0
                    : Stats.median(Stats.of(most.length, step -> most[step] - calls[step]));
            for (int step = 0; step < most.length; step++) {
                boolean atEdge = ledger.window[rank][step] == 0
                        || ledger.window[rank][step]
                                == ledger.timelines.get(rank).windows.size() - 1;
                if (ledger.has(rank, step)
                        && (most[step] - calls[step] > usualShortfall
                                || calls[step] == 0
                                || (atEdge && calls[step] < typical))) {
                    ledger.discard(rank, step);
                    lacking.add(rank);
                }
            }
        }
        if (!lacking.isEmpty() && typical > 0) {
            ledger.warnings.add("Some steps of " + Text.numbered("rank", ledger.matching.global(lacking))
                    + " lack calls, so they are left out of the diagnosis.");
        }
    }
}
