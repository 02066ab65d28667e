package dev.rankscope.collectives.measure;

import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.StepFinder;
import dev.rankscope.core.job.AlignedJob;
import java.util.Arrays;
import java.util.BitSet;

/** One rank's row of {@link StepTimes}. Immutable. */
final class RankSteps {
    final RankTimeline timeline;

    /** For each step, its index among the rank's windows, or -1. */
    private final int[] window;

    private final int[] calls;
    private final double[][] times = new double[Measure.values().length][];

    RankSteps(AlignedJob job, int position, RankTimeline timeline, int[] numbers) {
        this.timeline = timeline;
        window = new int[numbers.length];
        calls = new int[numbers.length];
        Arrays.fill(window, -1);
        for (int measure = 0; measure < times.length; measure++) {
            times[measure] = new double[numbers.length];
            Arrays.fill(times[measure], Double.NaN);
        }
        Intervals blocked = timeline.blocked(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);
        Intervals inCalls =
                timeline.busy().size() == 0 ? Intervals.NONE : timeline.inCalls(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);
        int[] column = new int[timeline.windows().size()];
        for (int i = 0; i < column.length; i++) {
            Step step = timeline.windows().get(i);
            int at = Arrays.binarySearch(numbers, step.number());
            column[i] = at;
            if (at >= 0 && step.end() > step.start()) {
                window[at] = i;
                row(Measure.LENGTH)[at] = (double) (step.end() - step.start());
                row(Measure.OWN)[at] =
                        (double) (step.end() - step.start() - blocked.lengthWithin(step.start(), step.end()));
                row(Measure.BUSY)[at] = (double) timeline.busy().lengthWithin(step.start(), step.end());
                row(Measure.IDLE)[at] = row(Measure.OWN)[at] - row(Measure.BUSY)[at];
                row(Measure.HIDDEN)[at] = (double) timeline.hidden().lengthWithin(step.start(), step.end());
                row(Measure.OVERLAPPED)[at] = Math.max(
                        0,
                        inCalls.lengthWithin(step.start(), step.end())
                                + row(Measure.HIDDEN)[at]
                                - row(Measure.LENGTH)[at]
                                + row(Measure.OWN)[at]);
                row(Measure.IN_CALLS)[at] = row(Measure.HIDDEN)[at];
                row(Measure.WAITING)[at] = row(Measure.HIDDEN)[at];
                row(Measure.BYTES)[at] = 0;
            }
        }
        addCalls(job, position, column);
    }

    private RankSteps(RankSteps whole, BitSet incomplete) {
        timeline = whole.timeline;
        window = whole.window;
        calls = whole.calls;
        Arrays.setAll(
                times,
                measure -> Samples.of(
                        window.length, step -> incomplete.get(step) ? Double.NaN : whole.times[measure][step]));
    }

    private void addCalls(AlignedJob job, int position, int[] column) {
        Calls all = timeline.calls();
        double[] inCalls = row(Measure.IN_CALLS);
        double[] waiting = row(Measure.WAITING);
        double[] bytes = row(Measure.BYTES);
        StepFinder finder = new StepFinder(timeline.windows());
        for (int call = 0; call < all.size(); call++) {
            int index = !timeline.isMarked() ? finder.at(all.start(call)) : all.hasStep(call) ? all.step(call) : -1;
            int at = index < 0 ? -1 : column[index];
            if (at >= 0) {
                long duration = all.duration(call);
                long transfer = job.transferOf(position, call);
                calls[at]++;
                bytes[at] += all.hasBytes(call) ? (double) all.bytes(call) : 0;
                inCalls[at] += (double) duration;
                waiting[at] += (double)
                        (transfer >= 0 ? duration - transfer : all.kind(call).pointToPoint() ? duration : 0);
            }
        }
    }

    RankSteps without(BitSet incomplete) {
        return incomplete.isEmpty() ? this : new RankSteps(this, incomplete);
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap checks each key's class, and this is read for each rank and step.
    double[] row(Measure measure) {
        return times[measure.ordinal()];
    }

    int window(int step) {
        return window[step];
    }

    int calls(int step) {
        return calls[step];
    }
}
