package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.StepRange;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Step times without the steps that would mislead: those that a capture cut short or damaged, and a warm-up.
 *
 * @param lacking the positions of the ranks whose steps lack calls, for each set of peers that has any
 * @param warmUps the numbers of the steps that were left out as warm-ups
 * @param coverage the share of the capture that is judged, on the rank where that is least; cut ends and warm-ups do not count
 */
record JudgedSteps(
        StepTimes times,
        ImmutableList<PeerSet> peers,
        ImmutableList<Set<Integer>> lacking,
        ImmutableSortedSet<Integer> warmUps,
        double coverage) {
    static JudgedSteps of(AnalysisContext context, StepRange range) {
        StepTimes all = StepTimes.of(context.workers(), AlignedJob.of(context), range);
        ImmutableList<PeerSet> peers = PeerSet.in(all);
        BitSet[] left = Stream.generate(BitSet::new).limit(all.ranks()).toArray(BitSet[]::new);
        ImmutableList.Builder<Set<Integer>> lacking = ImmutableList.builder();
        for (PeerSet set : peers) {
            Set<Integer> here = markIncomplete(all, set, left);
            if (!here.isEmpty()) {
                lacking.add(here);
            }
        }
        StepTimes complete = all.without(rank -> left[rank]);
        double coverage = IntStream.range(0, all.ranks())
                .mapToDouble(rank -> coverage(all, rank, left[rank], range))
                .min()
                .orElse(1);
        BitSet warmUps = new BitSet();
        IntStream.range(0, all.steps()).filter(step -> isWarmUp(complete, step)).forEach(warmUps::set);
        return new JudgedSteps(
                complete.without(rank -> warmUps),
                peers,
                lacking.build(),
                ImmutableSortedSet.copyOf(warmUps.stream().map(all::number).iterator()),
                coverage);
    }

    /** Marks the steps that lack calls which the peers have, since a lost call would pass for own time, and returns their ranks. */
    private static Set<Integer> markIncomplete(StepTimes times, PeerSet peers, BitSet[] left) {
        double[] most = Samples.of(
                times.steps(),
                step -> peers.ranks().stream()
                        .mapToInt(rank -> times.calls(rank, step))
                        .max()
                        .orElse(0));
        double typical = Samples.median(most);
        Set<Integer> lacking = new TreeSet<>();
        for (int rank : peers.ranks()) {
            // A rank may always make a few calls less, as one that logs nothing does; but a lost collective never
            // passes.
            double usualShortfall = times.job().lacksCalls(rank)
                    ? 0
                    : Samples.median(Samples.of(most.length, step -> most[step] - times.calls(rank, step)));
            // Stand-ins are cut by time, so a call beside their boundary may fall on either side.
            int leeway =
                    times.hasStandIns() && times.steps() > 1 && !times.job().lacksCalls(rank)
                            ? Thresholds.CALLS_AT_BOUNDARY
                            : 0;
            double usualWork = Samples.median(times.row(times.work(), rank));
            for (int step = 0; step < most.length; step++) {
                int calls = times.calls(rank, step);
                // With a mark for each micro-batch, most steps have no call, and are whole all the same.
                boolean empty = calls == 0
                        && !(times.at(times.work(), rank, step) > usualWork / 2
                                && (times.hasCompute() || typical == 0));
                if (times.has(rank, step)
                        && (most[step] - calls > usualShortfall + leeway
                                || empty
                                || (isAtEdge(times, rank, step) && calls + leeway < typical))) {
                    left[rank].set(step);
                    if (typical > 0) {
                        lacking.add(rank);
                    }
                }
            }
        }
        return lacking;
    }

    private static boolean isAtEdge(StepTimes times, int rank, int step) {
        int window = times.windowIndex(rank, step);
        return window == 0 || window == times.timeline(rank).windows().size() - 1;
    }

    /** A profiler that starts makes a step slow on most ranks, or starts it at different moments. A single slow rank is a finding. */
    private static boolean isWarmUp(StepTimes times, int step) {
        int window = times.windowIndex(0, step);
        boolean severalCaptures = times.job().rank(0).windows().size() > 1;
        // Captures without marks may each hold another phase, such as prefill and decode.
        boolean first = times.timeline(0).isMarked()
                ? window == 0
                        || (window > 0
                                && severalCaptures
                                && !StepWindows.follows(times.job().rank(0), window))
                : window == 0 && !severalCaptures;
        if (!first) {
            return false;
        }
        double[] longer = Samples.of(times.ranks(), rank -> growth(times, Measure.LENGTH, rank, step));
        double[] own = Samples.of(
                times.ranks(), rank -> growth(times, times.hasKernels() ? Measure.IDLE : Measure.OWN, rank, step));
        double least = Thresholds.WARM_UP
                * Samples.median(
                        Samples.of(times.ranks(), rank -> times.at(Measure.LENGTH, rank, step) - longer[rank]));
        double lost = Samples.median(longer);
        long late = Arrays.stream(own).filter(growth -> growth > least / 2).count();
        double busier = times.hasKernels()
                ? Samples.quantile(Samples.of(times.ranks(), rank -> growth(times, Measure.BUSY, rank, step)), 1)
                : 0;
        // Without marks a capture begins with its first event, which may come after what delayed it.
        boolean ragged = times.hasStandIns() && Samples.quantile(longer, 1) - Samples.quantile(longer, 0) > least;
        return ragged || (lost > least && (2 * late > times.ranks() || (late == 0 && busier < least / 2)));
    }

    /** Returns how much longer a step is than those after it. */
    private static double growth(StepTimes times, Measure measure, int rank, int step) {
        double[] row = times.row(measure, rank);
        return row[step] - Samples.median(Arrays.copyOfRange(row, step + 1, row.length));
    }

    private static double coverage(StepTimes times, int rank, BitSet incomplete, StepRange range) {
        RankData data = times.job().rank(rank);
        List<Step> windows = times.timeline(rank).windows();
        BitSet whole = new BitSet();
        IntStream.range(0, times.steps())
                .filter(step -> times.has(rank, step) && !incomplete.get(step))
                .forEach(whole::set);
        double judged = 0;
        double missed = 0;
        for (int step = 0; step < times.steps(); step++) {
            if (times.has(rank, step)) {
                int window = times.windowIndex(rank, step);
                judged += incomplete.get(step) ? 0 : times.at(Measure.LENGTH, rank, step);
                // A capture that starts late or stops early on one rank loses a run of steps at that end.
                boolean inside = whole.nextSetBit(step) >= 0 && whole.previousSetBit(step) >= 0;
                missed += incomplete.get(step) && inside ? times.at(Measure.LENGTH, rank, step) : 0;
                if (times.timeline(rank).isMarked() && StepWindows.follows(data, window)) {
                    missed += (double) (windows.get(window).start()
                            - windows.get(window - 1).end());
                }
            }
        }
        if (judged > 0 && range.equals(StepRange.ALL) && data.calls().size() > 0) {
            // The marks may cover only a part of the run, but about a step at each end is the capture's own edge.
            double step = Thresholds.CAPTURE_EDGE * times.mean(Measure.LENGTH, rank);
            Calls calls = data.calls();
            long firstMark = times.timeline(rank).isMarked()
                    ? data.steps().get(0).start()
                    : windows.get(0).start();
            missed += Math.max(0, firstMark - calls.start(0) - step);
            missed += Math.max(
                    0,
                    calls.start(calls.size() - 1)
                            - windows.get(windows.size() - 1).end()
                            - step);
        }
        return judged > 0 ? judged / (judged + missed) : 1;
    }
}
