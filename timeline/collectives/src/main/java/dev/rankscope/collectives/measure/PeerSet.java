package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.CallKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Ranks that do the same work, and so can be compared: those of one pipeline stage that make similar calls.
 *
 * @param ranks their positions
 */
public record PeerSet(ImmutableList<Integer> ranks, int stage) {

    static ImmutableList<PeerSet> in(StepTimes times) {
        Map<Integer, List<Integer>> byStage = new TreeMap<>();
        IntStream.range(0, times.ranks())
                .forEach(rank -> byStage.computeIfAbsent(times.job().topology().stage(rank), stage -> new ArrayList<>())
                        .add(rank));
        ImmutableList.Builder<PeerSet> all = ImmutableList.builder();
        byStage.forEach((stage, ranks) ->
                byDuty(times, ranks).forEach(alike -> all.add(new PeerSet(ImmutableList.copyOf(alike), stage))));
        return all.build();
    }

    /** Ranks with other duties, such as rollout beside training, make other calls. */
    private static Collection<List<Integer>> byDuty(StepTimes times, List<Integer> ranks) {
        Map<Duty, List<Integer>> duties = new LinkedHashMap<>();
        for (int rank : ranks) {
            Duty duty = new Duty(
                    times.job().rank(rank).calls().kinds().stream()
                            .map(CallKind::type)
                            .collect(toImmutableSet()),
                    times.mostCalls(rank));
            duties.computeIfAbsent(
                            duties.keySet().stream()
                                    .filter(duty::resembles)
                                    .findFirst()
                                    .orElse(duty),
                            first -> new ArrayList<>())
                    .add(rank);
        }
        return duties.values();
    }

    private record Duty(ImmutableSet<String> types, int callsPerStep) {
        boolean resembles(Duty other) {
            return Sets.symmetricDifference(types, other.types).size() <= Math.min(1, types.size() - 1)
                    && Math.abs(callsPerStep - other.callsPerStep)
                            <= Thresholds.CALL_COUNT_TOLERANCE * Math.max(callsPerStep, other.callsPerStep);
        }
    }

    /** Returns each rank's steps that lack calls which its peers have. The time of a lost call would pass for the rank's own. */
    Map<Integer, BitSet> incompleteSteps(StepTimes times) {
        int[] most = mostCalls(times);
        double typical = typicalCalls(times);
        Map<Integer, BitSet> incomplete = new TreeMap<>();
        for (int rank : ranks) {
            // A rank may always make a few calls less, as one that logs nothing does; but a lost collective never
            // passes.
            double usualShortfall = times.job().lacksCalls(rank)
                    ? 0
                    : Samples.median(Samples.of(most.length, step -> most[step] - times.calls(rank, step)));
            for (int step = 0; step < most.length; step++) {
                int calls = times.calls(rank, step);
                int window = times.windowIndex(rank, step);
                boolean atEdge =
                        window == 0 || window == times.timeline(rank).windows().size() - 1;
                if (times.has(rank, step)
                        && (most[step] - calls > usualShortfall || calls == 0 || (atEdge && calls < typical))) {
                    incomplete.computeIfAbsent(rank, unseen -> new BitSet()).set(step);
                }
            }
        }
        return incomplete;
    }

    private int[] mostCalls(StepTimes times) {
        int[] most = new int[times.steps()];
        ranks.forEach(rank -> Arrays.setAll(most, step -> Math.max(most[step], times.calls(rank, step))));
        return most;
    }

    double typicalCalls(StepTimes times) {
        return Samples.median(Arrays.stream(mostCalls(times)).asDoubleStream().toArray());
    }
}
