package dev.rankscope.breakdown;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.Differences;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.StepRange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One rank's totals in the chosen steps. Immutable. */
final class RankUse {
    /** Share of the main device's work. Creating a context or loading a checkpoint leaves less on another. */
    private static final double STRAY_SHARE = 0.01;

    final int rank;
    final int position;
    final TimeSplit split;

    /** The split with the loading that preceded the device's first work, which a profile of one step would otherwise hide. */
    final TimeSplit judged;

    /** The number of chosen steps; 1 where none are marked. */
    final int steps;

    private final AlignedJob job;
    private final DeviceUse use;
    private final StepRange range;

    RankUse(AlignedJob job, int position, StepRange range) {
        this.job = job;
        this.position = position;
        this.range = range;
        rank = job.rank(position).rank();
        use = job.rank(position).deviceUse();
        split = new TimeSplit(Maps.transformValues(totals(DeviceUse.Section.STATES), Totals.Total::sum)::get);
        Map<String, Long> states =
                new HashMap<>(Maps.transformValues(totals(DeviceUse.Section.STATES), Totals.Total::sum));
        totals(DeviceUse.Section.FIRST_LOADING)
                .values()
                .forEach(loading -> states.merge(DeviceUse.State.DATA_LOADING.name(), loading.sum(), Long::sum));
        judged = new TimeSplit(states::get);
        steps = Math.max(
                1,
                hasDevice()
                        ? byStep().size()
                        : (int) IntStream.range(0, data().steps().size())
                                .filter(this::isChosen)
                                .count());
    }

    RankData data() {
        return job.rank(position);
    }

    boolean hasDevice() {
        return !split.span().isZero();
    }

    private boolean isChosen(int step) {
        return range.contains(job.steps().number(position, step));
    }

    private ImmutableMap<String, Totals.Total> chosen(Totals totals) {
        return range.equals(StepRange.ALL) ? totals.overall() : totals.inSteps(this::isChosen);
    }

    ImmutableMap<String, Totals.Total> totals(DeviceUse.Section section) {
        return chosen(use.totals(section));
    }

    ImmutableMap<String, Totals.Total> hostTotals() {
        return chosen(data().compute().host());
    }

    /** Time outside all steps would make a rank that was captured for longer look slower. */
    ImmutableMap<String, Differences.Usage> perStep(Totals totals) {
        return Differences.perStep(data().steps().isEmpty() ? chosen(totals) : totals.inSteps(this::isChosen), steps);
    }

    ImmutableMap<String, Differences.Usage> perStep(DeviceUse.Section section) {
        return perStep(use.totals(section));
    }

    /** Returns the split of each chosen step that has device work, by the job's number for it. */
    ImmutableSortedMap<Integer, TimeSplit> byStep() {
        int count = data().steps().size();
        Map<String, ImmutableLongArray> states = Maps.toMap(
                Lists.transform(List.of(DeviceUse.State.values()), DeviceUse.State::name),
                state -> use.totals(DeviceUse.Section.STATES).byStep(state::equals, count));
        SortedMap<Integer, TimeSplit> splits = new TreeMap<>();
        IntStream.range(0, count)
                .filter(this::isChosen)
                .forEach(step -> splits.put(
                        job.steps().number(position, step),
                        new TimeSplit(state -> requireNonNull(states.get(state)).get(step))));
        return ImmutableSortedMap.copyOfSorted(
                Maps.filterValues(splits, each -> !each.span().isZero()));
    }

    /** Returns the share of its matched collectives' time in which it waited for other ranks; NaN if there are none. */
    double waitingShare() {
        Calls calls = data().calls();
        double all = 0;
        double waiting = 0;
        for (int call = 0; call < calls.size(); call++) {
            long transfer = job.collectiveTransferOf(position, call);
            if (transfer >= 0 && range.contains(job.steps().ofCall(position, call))) {
                all += (double) calls.duration(call);
                waiting += (double) (calls.duration(call) - transfer);
            }
        }
        return waiting / all;
    }

    /** Returns a part of a mean step. The first step lacks the gap before it, so it counts only where it is the only one. */
    double inMeanStep(Function<TimeSplit, Duration> part) {
        return byStep().values().stream()
                .skip(1)
                .mapToLong(step -> part.apply(step).toNanos())
                .average()
                .orElse((double) part.apply(judged).toNanos());
    }

    /** Returns whether a second device has more than the few stray kernels that a process leaves on device 0. */
    boolean hasSeveralDevices() {
        LongSummaryStatistics time = use.totals(DeviceUse.Section.DEVICES).overall().values().stream()
                .mapToLong(Totals.Total::sum)
                .summaryStatistics();
        return time.getCount() > 1 && time.getSum() - time.getMax() > STRAY_SHARE * time.getMax();
    }

    int stage() {
        return job.topology().stage(position);
    }
}
