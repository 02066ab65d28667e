package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Differences;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.CommunicationNames;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Where a slow rank's time went, against its peers.
 *
 * @param grown the kernels or host slices that take notably longer than on normal peers, the most first
 */
public record Attribution(Cause cause, Confidence confidence, ImmutableList<Differences.Change<String>> grown) {

    /** {@code excess} is the rank's extra time in the chosen steps, and {@code inKernels} says that most of it is busy time. */
    static Attribution of(PeerGroup group, int peer, IntPredicate steps, double excess, boolean inKernels) {
        StepTimes times = group.times();
        Function<Compute, Totals> totals = inKernels ? Compute::kernels : Compute::host;
        ImmutableList<Differences.Change<String>> grown = Differences.between(
                        group.normalRanks(peer).stream()
                                .map(rank -> times.perStep(rank, totals, steps))
                                .toList(),
                        List.of(times.perStep(group.rank(peer), totals, steps)))
                .stream()
                .filter(change -> change.growth() > Thresholds.NOTABLE_GROWTH * excess
                        && !CommunicationNames.isHostSlice(change.name()))
                .collect(toImmutableList());
        if (inKernels) {
            return new Attribution(Cause.KERNELS, Confidence.CONFIRMED, grown);
        } else if (explain(grown, Compute::isDataLoading, excess)) {
            return new Attribution(Cause.DATA_LOADING, Confidence.CONFIRMED, grown);
        } else if (explain(grown, Compute::isGarbageCollection, excess)) {
            return new Attribution(Cause.GARBAGE_COLLECTION, Confidence.CONFIRMED, grown);
        } else if (times.hasKernels()) {
            return new Attribution(Cause.IDLE_DEVICE, Suspect.confirmedIf(explain(grown, name -> true, excess)), grown);
        } else if (times.hasCompute() && busyGrowth(group, peer, steps) > excess / 2) {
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

    private static double busyGrowth(PeerGroup group, int peer, IntPredicate steps) {
        StepTimes times = group.times();
        ToDoubleFunction<Integer> busy = rank -> Samples.mean(
                Samples.of(times.steps(), step -> steps.test(step) ? times.at(Measure.BUSY, rank, step) : Double.NaN));
        return busy.applyAsDouble(group.rank(peer))
                - Samples.median(
                        group.normalRanks(peer).stream().mapToDouble(busy).toArray());
    }
}
