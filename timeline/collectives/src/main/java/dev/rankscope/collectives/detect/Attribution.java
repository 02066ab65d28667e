package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Differences;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Where a slow rank's time went, against its peers.
 *
 * @param grown the kernels or host slices that take notably longer than on normal peers, the most first
 */
public record Attribution(Cause cause, Confidence confidence, ImmutableList<Differences.Change<String>> grown) {

    /** {@code excess} is the rank's extra time in the chosen steps, and {@code inKernels} says that most of it is busy time. */
    static Attribution of(PeerGroup group, int peer, IntPredicate steps, double excess, boolean inKernels) {
        return against(
                group.times(), group.normalRanks(peer), group.times(), group.rank(peer), steps, excess, inKernels);
    }

    /** Compares a rank with others, which may be of another run. The chosen steps hold for that run only if it is the same. */
    static Attribution against(
            StepTimes reference,
            List<Integer> others,
            StepTimes times,
            int position,
            IntPredicate steps,
            double excess,
            boolean inKernels) {
        IntPredicate theirs = reference == times ? steps : step -> true;
        Function<Compute, Totals> totals = inKernels ? Compute::kernels : Compute::host;
        ImmutableList<Differences.Change<String>> grown = Differences.between(
                        others.stream()
                                .map(rank -> reference.perStep(rank, totals, theirs))
                                .toList(),
                        List.of(times.perStep(position, totals, steps)))
                .stream()
                .filter(change -> change.growth() > Thresholds.NOTABLE_GROWTH * excess
                        && !CommunicationNames.isHostSlice(change.name()))
                .collect(toImmutableList());
        if (inKernels) {
            return new Attribution(Cause.KERNELS, Suspect.confirmedIf(explain(grown, name -> true, excess)), grown);
        } else if (explain(grown, Compute::isDataLoading, excess)) {
            return new Attribution(Cause.DATA_LOADING, Confidence.CONFIRMED, grown);
        } else if (explain(grown, Compute::isGarbageCollection, excess)) {
            return new Attribution(Cause.GARBAGE_COLLECTION, Confidence.CONFIRMED, grown);
        } else if (times.hasKernels()) {
            return new Attribution(Cause.IDLE_DEVICE, Suspect.confirmedIf(explain(grown, name -> true, excess)), grown);
        } else if (times.hasCompute()
                && busy(times, position, steps)
                                - Samples.median(others.stream()
                                        .mapToDouble(rank -> busy(reference, rank, theirs))
                                        .toArray())
                        > excess / 2) {
            return new Attribution(Cause.OPERATORS, Confidence.CONFIRMED, grown);
        }
        return new Attribution(times.hasCompute() ? Cause.UNTRACED : Cause.UNKNOWN, Confidence.LIKELY, grown);
    }

    /** Returns whether some names account for most of an excess. */
    private static boolean explain(List<Differences.Change<String>> grown, Predicate<String> names, double excess) {
        return grown.stream()
                        .filter(change -> names.test(change.name()))
                        .mapToDouble(Differences.Change::growth)
                        .sum()
                > excess / 2;
    }

    private static double busy(StepTimes times, int rank, IntPredicate steps) {
        return Samples.mean(
                Samples.of(times.steps(), step -> steps.test(step) ? times.at(Measure.BUSY, rank, step) : Double.NaN));
    }
}
