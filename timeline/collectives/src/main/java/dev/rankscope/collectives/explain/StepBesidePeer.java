package dev.rankscope.collectives.explain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import dev.rankscope.collectives.detect.Suspect;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.RankTimeline;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.core.Chart;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.SharedAxis;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongToDoubleFunction;

/** One step of a culprit, drawn above the same step of a normal peer. */
final class StepBesidePeer {
    /** Parts of a step. A screen cannot show a shorter gap, and a step can have a hundred thousand kernels. */
    private static final int RESOLUTION = 2_000;

    private StepBesidePeer() {}

    /** Adds nothing if the culprit has no peer. */
    static void addTo(Result.Builder result, Evidence evidence, Suspect culprit, Set<Integer> blamed) {
        StepTimes times = evidence.times();
        int slow = times.job().positionOf(culprit.ranks().first());
        for (PeerGroup group : evidence.peers()) {
            int member = group.ranks().indexOf(slow);
            for (int peer : member < 0 ? List.<Integer>of() : group.normalRanks(member)) {
                double[] excess = group.own().bySteps(member);
                List<Integer> steps = culprit.steps().stream()
                        .filter(step -> times.has(slow, step) && times.has(peer, step))
                        .boxed()
                        .sorted(Comparator.comparingDouble(step -> excess[step]))
                        .toList();
                if (!steps.isEmpty() && !blamed.contains(peer)) {
                    result.section(
                                    "A culprit beside a normal peer",
                                    "The two ranks have the same work. Where the peer's calls show a long wait, it is ready and the culprit is not.",
                                    FindingKind.SLOW_RANK,
                                    FindingKind.SLOW_HOST)
                            .chart(chart(times, slow, peer, steps.get(steps.size() / 2)));
                    return;
                }
            }
        }
    }

    private static Chart chart(StepTimes times, int slow, int peer, int step) {
        AlignedJob job = times.job();
        SharedAxis axis = new SharedAxis(
                job,
                Map.of(
                        slow,
                        times.window(slow, step).start(),
                        peer,
                        times.window(peer, step).start()));
        ImmutableMap<Integer, ImmutableList<Chart.Block>> blocks = ImmutableMap.of(
                job.rank(slow).rank(), blocks(times, axis, slow, step),
                job.rank(peer).rank(), blocks(times, axis, peer, step));
        return new Chart.Timeline(
                new Chart.Labels(
                        "Step " + times.number(step) + " on rank "
                                + job.rank(slow).rank() + " and on rank "
                                + job.rank(peer).rank(),
                        "This is a typical one of the slow steps. Each rank's work is drawn above its communication calls.",
                        "time",
                        "rank"),
                blocks.keySet().asList(),
                rank -> blocks.getOrDefault(rank, ImmutableList.of()),
                ImmutableList.of());
    }

    private static ImmutableList<Chart.Block> blocks(StepTimes times, SharedAxis axis, int rank, int step) {
        Step window = times.window(rank, step);
        RankTimeline timeline = times.timeline(rank);
        LongToDoubleFunction at =
                time -> (double) axis.at(rank, Longs.constrainToRange(time, window.start(), window.end()));
        ImmutableList.Builder<Chart.Block> blocks = ImmutableList.builder();
        String work = times.hasCompute() ? "compute" : "own time";
        Intervals busy = times.hasCompute()
                ? timeline.busy()
                : Intervals.union(1, i -> window.start(), i -> window.end())
                        .minus(timeline.blocked(window.start(), window.end()));
        long gap = (window.end() - window.start()) / RESOLUTION;
        int first = busy.firstAfter(window.start());
        for (int i = first; i < busy.size() && busy.start(i) < window.end(); i++) {
            if (i + 1 == busy.size() || busy.start(i + 1) >= window.end() || busy.start(i + 1) - busy.end(i) > gap) {
                blocks.add(new Chart.Block(
                        work, work, "", at.applyAsDouble(busy.start(first)), at.applyAsDouble(busy.end(i)), 0.08, 0.3));
                first = i + 1;
            }
        }
        Calls calls = timeline.calls();
        // A call that overlaps the one before, as a send does its receive, goes into a second lane.
        long firstLaneFree = Long.MIN_VALUE;
        for (int call = timeline.firstCall(window.start());
                call < calls.size() && calls.start(call) < window.end();
                call++) {
            long transfer = times.job().transferOf(rank, call);
            double arrived = at.applyAsDouble(transfer < 0 ? calls.start(call) : calls.end(call) - transfer);
            String name = calls.kind(call).type();
            double top = calls.start(call) < firstLaneFree ? 0.7 : 0.42;
            firstLaneFree = calls.start(call) < firstLaneFree ? firstLaneFree : calls.end(call);
            String note = "group " + times.job().groupOf(rank, call).label();
            if (arrived > at.applyAsDouble(calls.start(call))) {
                blocks.add(
                        new Chart.Block(name, "wait", note, at.applyAsDouble(calls.start(call)), arrived, top, 0.25));
            }
            blocks.add(new Chart.Block(
                    name,
                    transfer < 0 ? "unmatched call" : "transfer",
                    note,
                    arrived,
                    at.applyAsDouble(calls.end(call)),
                    top,
                    0.25));
        }
        return blocks.build();
    }
}
