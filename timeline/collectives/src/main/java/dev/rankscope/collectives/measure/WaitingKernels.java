package dev.rankscope.collectives.measure;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.ProfileCache;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.ClockModel;
import dev.rankscope.core.job.StepIndex;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Finds, by their behaviour, kernels that communicate under an unknown name: they start apart and end together on
 * several ranks. Taken for compute, their waiting would make the victims look slow.
 *
 * @param names the kernels that were found
 * @param reading the profile with them as calls; empty if there are none
 */
record WaitingKernels(ImmutableSortedSet<String> names, Optional<ProfileCache> reading) {
    /** A job's layout repeats, so a few ranks stand for all. */
    private static final int PROBED_RANKS = 4;

    /** A partner is a neighbour, or a power of two away, or one of those times a small factor. */
    private static final ImmutableList<Integer> DISTANCES = ImmutableList.of(1, 2, 3, 4, 6, 8, 12, 16, 32, 64);

    static WaitingKernels of(AnalysisContext context) {
        AlignedJob job = AlignedJob.of(context);
        return context.derive(WaitingKernels.class, Evidence.NEEDS, ranks -> {
            Map<String, CallKind> kinds = new HashMap<>();
            namesThat(job, (name, one, other) -> endsWithAnother(job, name, one, other))
                    .forEach(name -> kinds.put(name, CallKind.of("batchSendRecv")));
            namesThat(job, (name, one, other) -> meet(job, name, one, other))
                    .forEach(name -> kinds.put(name, CommunicationNames.kindOf(name)));
            return new WaitingKernels(
                    ImmutableSortedSet.copyOf(kinds.keySet()),
                    kinds.isEmpty() ? Optional.empty() : Optional.of(context.withCommunication(kinds)));
        });
    }

    private interface Sign {
        boolean shows(String name, int one, int other);
    }

    private static Set<String> namesThat(AlignedJob job, Sign sign) {
        Multiset<String> seen = HashMultiset.create();
        Multiset<String> waiting = HashMultiset.create();
        int probes = Math.min(PROBED_RANKS, job.size());
        for (int probe = 0; probe < probes; probe++) {
            int rank = probe * (job.size() - 1) / Math.max(1, probes - 1);
            int[] others = DISTANCES.stream()
                    .flatMapToInt(distance -> IntStream.of(rank - distance, rank + distance))
                    .filter(other -> other >= 0 && other < job.size() && firstStep(job, other) == firstStep(job, rank))
                    .toArray();
            for (String name : job.rank(rank).compute().samples().times().keySet()) {
                seen.add(name);
                waiting.add(name, Arrays.stream(others).anyMatch(other -> sign.shows(name, rank, other)) ? 1 : 0);
            }
        }
        return Sets.filter(
                waiting.elementSet(),
                name -> waiting.count(name) >= Math.max(2, Thresholds.AGREEING_PROBES * seen.count(name)));
    }

    /**
     * A send meets a receive, which has another name or another place in its order. So a good part of a kernel's runs must end
     * with those of one kernel of another rank, and most of those have started apart.
     */
    private static boolean endsWithAnother(AlignedJob job, String name, int one, int other) {
        ClockModel clocks = job.clocks();
        boolean tied = clocks.root(one) == clocks.root(other);
        ImmutableLongArray mine = job.rank(one).compute().samples().times().getOrDefault(name, ImmutableLongArray.of());
        int runs = mine.length() / 2;
        if (!(tied || job.topology().host(one) == job.topology().host(other)) || runs < Thresholds.FEWEST_RECURRENCES) {
            return false;
        }
        long shift = tied ? clocks.align(one, mine.get(0)) - clocks.align(other, mine.get(0)) : 0;
        for (ImmutableLongArray theirs :
                job.rank(other).compute().samples().times().values()) {
            int together = 0;
            int apart = 0;
            for (int run = 0, at = 1; run < runs; run++) {
                long end = mine.get(2 * run + 1) + shift;
                while (at < theirs.length() && theirs.get(at) < end - Thresholds.QUEUED_CALL) {
                    at += 2;
                }
                if (at < theirs.length() && theirs.get(at) <= end + Thresholds.QUEUED_CALL) {
                    together++;
                    apart +=
                            Math.abs(theirs.get(at - 1) - mine.get(2 * run) - shift) > Thresholds.ENDS_TOGETHER ? 1 : 0;
                }
            }
            if (apart >= Thresholds.FEWEST_RECURRENCES
                    && together >= Thresholds.PAIRED_RUNS * runs
                    && 2 * apart > together) {
                return true;
            }
        }
        return false;
    }

    private static int firstStep(AlignedJob job, int rank) {
        OptionalInt step = job.rank(rank).compute().samples().step();
        return step.isPresent() ? job.steps().number(rank, step.getAsInt()) : StepIndex.NONE;
    }

    private static boolean meet(AlignedJob job, String name, int one, int other) {
        ImmutableLongArray mine = job.rank(one).compute().samples().times().getOrDefault(name, ImmutableLongArray.of());
        ImmutableLongArray theirs =
                job.rank(other).compute().samples().times().getOrDefault(name, ImmutableLongArray.of());
        int runs = Math.min(mine.length(), theirs.length()) / 2;
        if (runs < 2) {
            return false;
        }
        ClockModel clocks = job.clocks();
        IntToDoubleFunction lag = i -> (double) (clocks.align(one, mine.get(i)) - clocks.align(other, theirs.get(i)));
        double[] starts = Samples.of(runs, run -> lag.applyAsDouble(2 * run));
        double[] ends = Samples.of(runs, run -> lag.applyAsDouble(2 * run + 1));
        // Without a common clock, only the scatter shows which side is tied.
        return (clocks.root(one) == clocks.root(other) && areApart(scatter(starts, 0), scatter(ends, 0)))
                || (runs >= Thresholds.FEWEST_CHANGES
                        && areApart(scatter(starts, Samples.median(starts)), scatter(ends, Samples.median(ends))));
    }

    private static double scatter(double[] lags, double centre) {
        return Samples.quantile(Samples.of(lags.length, i -> Math.abs(lags[i] - centre)), Thresholds.SCATTER_QUANTILE);
    }

    private static boolean areApart(double starts, double ends) {
        return ends < Thresholds.ENDS_TOGETHER
                && starts > Math.max(Thresholds.QUEUED_CALL, Thresholds.STARTS_OVER_ENDS * ends);
    }
}
