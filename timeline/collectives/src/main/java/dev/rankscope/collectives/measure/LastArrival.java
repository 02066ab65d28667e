package dev.rankscope.collectives.measure;

import com.carrotsearch.hppc.DoubleArrayList;
import com.google.common.math.PairedStatsAccumulator;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Tells, for a group with absent members and no sibling to compare with, who arrives last.
 *
 * <p>If a captured member does, the shortest duration is the bare transfer, and steady. If an absent one does, it also
 * holds a wait: it is as unsteady as arrivals are, and shrinks by as much as the last captured member comes later.
 */
public enum LastArrival {
    CAPTURED,
    ABSENT,
    UNKNOWN;

    private static final int SAMPLED_ROWS = 2_000;

    /** A row's shortest duration, the gap before it on that member, and the gap before it on the first member. */
    private record Row(double shortest, double lastGap, double firstGap) {
        static Row of(MatchedCalls set, int row) {
            CallSequence last =
                    Collections.min(set.members(), Comparator.comparingLong(member -> member.duration(row)));
            return new Row(
                    (double) last.duration(row),
                    gap(last, row),
                    gap(set.members().get(0), row));
        }

        /** Returns the time since the member's previous call, or 0 if the two ran back to back. */
        private static double gap(CallSequence member, int row) {
            long gap = member.start(row) - member.data().calls().end(member.call(row) - 1);
            return gap < Thresholds.BACK_TO_BACK_CALLS ? 0 : (double) gap;
        }
    }

    public static LastArrival in(AlignedJob job, List<MatchedCalls> sets) {
        PairedStatsAccumulator changes = new PairedStatsAccumulator();
        DoubleArrayList shortest = new DoubleArrayList();
        DoubleArrayList arrivals = new DoubleArrayList();
        for (MatchedCalls set : sets) {
            // Each row is compared with its twin in the next step, which has the same work and size.
            int middle = job.steps().ofRow(set, set.size() / 2);
            int period = (int) IntStream.range(0, set.size())
                    .filter(row -> job.steps().ofRow(set, row) == middle)
                    .count();
            for (int row = 1;
                    row + period < Math.min(set.size(), SAMPLED_ROWS)
                            && set.members().size() > 1;
                    row++) {
                Row now = Row.of(set, row);
                Row next = Row.of(set, row + period);
                if (now.lastGap > 0 && now.firstGap > 0) {
                    changes.add(next.lastGap - now.lastGap, next.shortest - now.shortest);
                    shortest.add(Math.abs(next.shortest - now.shortest));
                    arrivals.add(Math.abs(next.firstGap - now.firstGap));
                }
            }
        }
        if (changes.count() < Thresholds.FEWEST_ARRIVALS
                || !(changes.xStats().populationVariance() * changes.yStats().populationVariance() > 0)) {
            return UNKNOWN;
        }
        double unsteadiness = Samples.median(shortest.toArray()) / Samples.median(arrivals.toArray());
        if (unsteadiness < Thresholds.STEADY_TRANSFER) {
            return CAPTURED;
        }
        boolean shrinks = changes.pearsonsCorrelationCoefficient() * Math.sqrt((double) changes.count())
                        < -Thresholds.ARRIVAL_SIGMAS
                && changes.leastSquaresFit().slope() < -Thresholds.ARRIVAL_SLOPE;
        return unsteadiness > Thresholds.UNSTEADY_TRANSFER && shrinks ? ABSENT : UNKNOWN;
    }
}
