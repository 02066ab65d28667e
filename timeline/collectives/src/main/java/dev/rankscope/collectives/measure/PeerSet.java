package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.job.Topology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Ranks that do the same work, and so can be compared: those of one pipeline stage that make similar calls and run the same kernels.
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

    /** Ranks with other duties, such as rollout beside training, make other calls or run other kernels. */
    private static Collection<List<Integer>> byDuty(StepTimes times, List<Integer> ranks) {
        Map<Duty, List<Integer>> duties = new LinkedHashMap<>();
        for (int rank : ranks) {
            Duty duty = new Duty(
                    times.job().rank(rank).calls().kinds().stream()
                            .map(CallKind::type)
                            .collect(toImmutableSet()),
                    times.mostCalls(rank),
                    times.hasKernels()
                            ? times.job().rank(rank).compute().kernels().overall()
                            : ImmutableMap.of());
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

    private record Duty(ImmutableSet<String> types, int callsPerStep, ImmutableMap<String, Totals.Total> kernels) {
        /** Returns whether enough of its kernel time is in kernels that another rank runs too. */
        private boolean sharesKernels(Duty other) {
            return Totals.share(kernels, other.kernels.keySet()) >= Topology.SHARED_KERNELS;
        }

        boolean resembles(Duty other) {
            return Sets.symmetricDifference(types, other.types).size() <= Math.min(1, types.size() - 1)
                    && Math.abs(callsPerStep - other.callsPerStep)
                            <= Thresholds.CALL_COUNT_TOLERANCE * Math.max(callsPerStep, other.callsPerStep)
                    && sharesKernels(other)
                    && other.sharesKernels(this);
        }
    }
}
