package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Stand-ins for the steps of a profile that marks none. They are the repeats of the job's work, bounded by matched
 * collectives so that all ranks agree. A capture that does not repeat is one step. Immutable.
 */
final class StandIns {
    private static final int SAMPLED_GAPS = 4_096;
    private static final int LONGEST_PERIOD = 512;

    private final AlignedJob job;

    /** Each rank's rarest recurring collective. */
    private final Map<Integer, CallSequence> markers = new HashMap<>();

    private final int repeats;
    private final boolean whole;

    /** Whether the ranks of each stage ran equally many kernels. A capture of a stretch of time cuts them at different places. */
    private final boolean sameWork;

    /** How many of its marker's calls each rank makes in a repeat, as a share of all of them. */
    private final double share;

    StandIns(AlignedJob job) {
        this.job = job;
        sameWork = IntStream.range(0, job.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        job.topology()::stage,
                        Collectors.summarizingLong(
                                rank -> job.rank(rank).compute().kernels().overall().values().stream()
                                        .mapToLong(Totals.Total::count)
                                        .sum())))
                .values()
                .stream()
                .allMatch(
                        counts -> counts.getMax() - counts.getMin() <= Thresholds.SAME_KERNEL_COUNT * counts.getMax());
        job.sets().stream()
                .filter(set -> set.isCollective() && set.size() >= Thresholds.FEWEST_RECURRENCES)
                .flatMap(set -> set.members().stream())
                .forEach(member -> markers.merge(member.position(), member, (a, b) -> a.size() <= b.size() ? a : b));
        CallSequence marker = markers.get(0);
        if (marker == null || markers.size() < job.size()) {
            repeats = 1;
            whole = true;
            share = 1;
            return;
        }
        int period = period(marker);
        int exact = IntStream.iterate(period, calls -> calls < marker.size(), calls -> calls + period)
                .filter(calls -> marker.size() % calls == 0)
                .map(calls -> marker.size() / calls)
                .filter(dividesTheWork(job.rank(0)))
                .findFirst()
                .orElse(1);
        int cut = (marker.size() - 1) / period;
        whole = (exact > 1 && markers.values().stream().allMatch(each -> each.size() % exact == 0))
                || !isCut(marker, period, cut);
        repeats = !whole ? cut : markers.values().stream().allMatch(each -> each.size() % exact == 0) ? exact : 1;
        share = (double) period / marker.size();
    }

    /** Returns the fewest calls after which the gaps between them come again, or all calls if they never do. */
    private static int period(CallSequence marker) {
        double[] gaps = Samples.of(
                Math.min(SAMPLED_GAPS, marker.size() - 1), i -> (double) (marker.end(i + 1) - marker.end(i)));
        double[] misfit = Samples.of(Math.min(LONGEST_PERIOD, (gaps.length + 1) / 2), less -> misfit(gaps, less + 1));
        double best = Samples.quantile(misfit, 0);
        return IntStream.range(0, misfit.length)
                .filter(less ->
                        misfit[less] <= Math.min(Thresholds.PERIOD_MISFIT, 2 * best + Thresholds.PERIOD_MISFIT / 10))
                .map(less -> less + 1)
                .findFirst()
                .orElse(marker.size());
    }

    /** Returns by what share a gap differs from the one a period later. */
    private static double misfit(double[] gaps, int period) {
        double[] changes = Samples.sorted(Samples.of(gaps.length - period, i -> Math.abs(gaps[i + period] - gaps[i])));
        // One stall spoils two changes.
        int spoiled = gaps.length >= 4 * period + 2 ? 2 : 0;
        return Arrays.stream(changes, 0, changes.length - spoiled).average().orElse(Double.NaN) / Samples.mean(gaps);
    }

    /** In a capture of so many whole steps, nearly every kernel, slice and call occurs a multiple of that many times. */
    private static IntPredicate dividesTheWork(RankData rank) {
        Totals totals = rank.compute().onDevice()
                ? rank.compute().kernels()
                : rank.compute().host();
        long[] calls = new long[rank.calls().kinds().size()];
        IntStream.range(0, rank.calls().size())
                .forEach(call -> calls[rank.calls().kindIndex(call)]++);
        long[] counts = Longs.concat(
                calls,
                totals.overall().values().stream()
                        .mapToLong(Totals.Total::count)
                        .toArray());
        return repeats ->
                Arrays.stream(counts).filter(count -> count % repeats == 0).count()
                        >= Thresholds.REPEATING_NAMES * counts.length;
    }

    /** A capture that was cut off in mid-step has repeats with equally many calls, and about a step at most before and after them. */
    private boolean isCut(CallSequence marker, int period, int repeats) {
        if (repeats < Thresholds.FEWEST_RECURRENCES) {
            return false;
        }
        RankData rank = job.rank(0);
        // Layers repeat too, but then the kernels of the other pass and of the optimizer are rarer than the repeats.
        Collection<Totals.Total> names = rank.compute().kernels().overall().values();
        if (names.stream().filter(name -> name.count() >= repeats - 1).count()
                < Thresholds.REPEATING_NAMES * names.size()) {
            return false;
        }
        double[] calls = Samples.of(repeats, i -> marker.call((i + 1) * period) - marker.call(i * period));
        double edge = Thresholds.CAPTURE_EDGE * (marker.end(repeats * period) - marker.end(0)) / repeats;
        return Samples.quantile(calls, Thresholds.MOST_STEPS)
                        >= (1 - Thresholds.CALL_COUNT_TOLERANCE) * Samples.quantile(calls, 1 - Thresholds.MOST_STEPS)
                && marker.end(0) - rank.windows().start(0)
                        <= Math.max(edge, (1 - Thresholds.COVERAGE) * (marker.end(repeats * period) - marker.end(0)))
                && endOfWork(rank, 0) - marker.end(repeats * period) <= edge;
    }

    /** Returns how many steps' work a rank's whole capture holds. */
    double held(int position) {
        return job.rank(position).windows().size() > 1
                ? job.rank(position).windows().size()
                : whole ? repeats : 1 / share;
    }

    ImmutableList<Step> of(int position) {
        RankData rank = job.rank(position);
        Intervals captures = rank.windows();
        if (captures.size() == 1 && repeats == 1 && !sameWork) {
            return ImmutableList.of();
        }
        if (captures.size() != 1 || repeats == 1) {
            return IntStream.range(0, captures.size())
                    .mapToObj(i -> new Step(i + 1, captures.start(i), endOfWork(rank, i)))
                    .collect(toImmutableList());
        }
        CallSequence marker = requireNonNull(markers.get(position));
        int period = whole ? marker.size() / repeats : Math.max(1, (int) Math.round(share * marker.size()));
        // A step goes on after its last collective, with the optimizer.
        long tail = whole ? endOfWork(rank, 0) - marker.end(marker.size() - 1) : 0;
        ImmutableList.Builder<Step> steps = ImmutableList.builder();
        long start = whole ? captures.start(0) : marker.end(0);
        for (int row = whole ? period - 1 : period, number = 1; row < marker.size(); row += period, number++) {
            long end = Math.max(start, marker.end(row) + tail);
            steps.add(new Step(number, start, end));
            start = end;
        }
        return steps.build();
    }

    /** What a capture holds after its last compute and call is the profiler stopping. */
    private static long endOfWork(RankData rank, int capture) {
        long end = rank.windows().end(capture);
        Intervals busy = rank.compute().busy();
        int kernel = busy.firstAfter(end) - 1;
        int call = Order.floor(rank.calls().size(), rank.calls()::start, end);
        return Longs.max(
                rank.windows().start(capture),
                kernel < 0 ? Long.MIN_VALUE : busy.end(kernel),
                call < 0 ? Long.MIN_VALUE : rank.calls().end(call));
    }
}
