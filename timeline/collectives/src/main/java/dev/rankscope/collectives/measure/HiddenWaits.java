package dev.rankscope.collectives.measure;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/**
 * Finds waiting that no recorded call shows, such as a barrier on the host: devices fall idle at different moments, and
 * all resume at the same one.
 */
final class HiddenWaits {
    private HiddenWaits() {}

    /** A stretch in which a rank neither computes nor communicates; {@code shift} turns its times into the common clock's. */
    private record Gap(int rank, int clock, long start, long end, long shift) {
        long commonStart() {
            return start + shift;
        }

        long commonEnd() {
            return end + shift;
        }
    }

    /** Returns the hidden waits of each rank. */
    static List<Intervals> in(Workers workers, AlignedJob job, List<RankTimeline> timelines) {
        ListMultimap<List<Integer>, Gap> bySteps = ArrayListMultimap.create();
        workers.map(job.size(), rank -> gaps(job, rank, timelines.get(rank)))
                .forEach(gaps -> gaps.forEach((step, gap) -> bySteps.put(List.of(gap.clock, step), gap)));
        ListMultimap<Integer, Gap> waits = ArrayListMultimap.create();
        for (Collection<Gap> step : bySteps.asMap().values()) {
            List<Gap> byEnd = ImmutableList.sortedCopyOf(Comparator.comparingLong(Gap::commonEnd), step);
            long[] starts = byEnd.stream().mapToLong(Gap::commonStart).sorted().toArray();
            for (int from = 0, to; from < byEnd.size(); from = to) {
                Gap first = byEnd.get(from);
                long limit = first.commonEnd() + (long) (Thresholds.TOGETHER * (first.end - first.start));
                to = Order.floor(byEnd.size(), i -> byEnd.get(i).commonEnd(), limit) + 1;
                int idleThen = Order.floor(starts.length, i -> starts[i], first.commonEnd()) + 1 - from;
                waitsAmong(byEnd.subList(from, to), idleThen, job.size()).forEach(wait -> waits.put(wait.rank, wait));
            }
        }
        return IntStream.range(0, job.size())
                .mapToObj(waits::get)
                .map(mine -> Intervals.union(mine.size(), i -> mine.get(i).start, i -> mine.get(i).end))
                .toList();
    }

    /** Among many idle ranks a few resume together by chance, so most of those that were idle must. */
    private static List<Gap> waitsAmong(List<Gap> together, int idleThen, int ranks) {
        LongSummaryStatistics starts =
                together.stream().mapToLong(Gap::commonStart).summaryStatistics();
        LongSummaryStatistics ends = together.stream().mapToLong(Gap::commonEnd).summaryStatistics();
        long apart = starts.getMax() - starts.getMin();
        if (together.size() < Thresholds.FEWEST_AT_BARRIER
                || 2 * together.size() <= idleThen
                || apart
                        < Thresholds.APART_OVER_TOGETHER
                                * Math.max(Thresholds.CLOCK_RESOLUTION, ends.getMax() - ends.getMin())) {
            return List.of();
        }
        // If nobody is missing, nobody is awaited once the last has come, and the rest is work of the hosts.
        return together.size() < ranks
                ? together
                : together.stream()
                        .map(gap -> new Gap(gap.rank, gap.clock, gap.start, starts.getMax() - gap.shift, gap.shift))
                        .toList();
    }

    /** Returns the long gaps of each step, by its number. */
    private static Multimap<Integer, Gap> gaps(AlignedJob job, int rank, RankTimeline timeline) {
        Multimap<Integer, Gap> gaps = ArrayListMultimap.create();
        Intervals busy = timeline.busy();
        ImmutableLongArray explained = job.rank(rank)
                .compute()
                .host()
                .byStep(
                        name -> Compute.isDataLoading(name) || Compute.isGarbageCollection(name),
                        timeline.windows().size());
        for (int window = 0; window < timeline.windows().size(); window++) {
            Step step = timeline.windows().get(window);
            // Loaders that read the same storage resume together too, and are no barrier.
            double least = Math.max(Thresholds.HIDDEN_GAP * (step.end() - step.start()), 2.0 * explained.get(window));
            for (int next = Math.max(1, busy.firstAfter(step.start()));
                    next < busy.size() && busy.start(next) <= step.end();
                    next++) {
                long from = Math.max(step.start(), busy.end(next - 1));
                long to = busy.start(next);

                if (to - from > least && to - from - inCalls(timeline, from, to) > least) {
                    Intervals idle = Intervals.union(1, i -> from, i -> to).minus(timeline.blocked(from, to));
                    for (int i = 0; i < idle.size(); i++) {
                        if (idle.end(i) - idle.start(i) > least) {
                            gaps.put(
                                    step.number(),
                                    new Gap(
                                            rank,
                                            job.clocks().root(rank),
                                            idle.start(i),
                                            idle.end(i),
                                            job.clocks().align(rank, from) - from));
                        }
                    }
                }
            }
        }
        return gaps;
    }

    /** Returns how much of a gap is surely in calls. Most long gaps are nothing else, and need no closer look. */
    private static long inCalls(RankTimeline timeline, long from, long to) {
        Calls calls = timeline.calls();
        long covered = 0;
        long until = from;
        for (int call = Math.max(0, calls.firstFrom(from) - 1); call < calls.size() && calls.start(call) < to; call++) {
            long end = Math.min(to, calls.end(call));
            covered += Math.max(0, end - Math.max(until, calls.start(call)));
            until = Math.max(until, end);
        }
        return covered;
    }
}
