package dev.rankscope.collectives;

import com.google.common.math.PairedStatsAccumulator;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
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
enum HiddenArrival {
    CAPTURED,
    ABSENT,
    UNKNOWN;

    private static final int FEWEST = 12;
    private static final int MOST_ROWS = 2_000;

    static HiddenArrival in(List<Matched> sets) {
        PairedStatsAccumulator changes = new PairedStatsAccumulator();
        List<Double> shortest = new ArrayList<>();
        List<Double> arrivals = new ArrayList<>();
        for (Matched set : sets) {
            // Each row is compared with its twin in the next step, which has the same work and size.
            int period = (int) IntStream.range(0, set.size())
                    .filter(row -> set.step(row) == set.step(set.size() / 2))
                    .count();
            for (int row = 1; row + period < Math.min(set.size(), MOST_ROWS) && set.members.size() > 1; row++) {
                double[] now = leads(set, row);
                double[] next = leads(set, row + period);
                if (now[1] > 0 && now[2] > 0) {
                    changes.add(next[1] - now[1], next[0] - now[0]);
                    shortest.add(Math.abs(next[0] - now[0]));
                    arrivals.add(Math.abs(next[2] - now[2]));
                }
            }
        }
        if (changes.count() < FEWEST
                || !(changes.xStats().populationVariance() * changes.yStats().populationVariance() > 0)) {
            return UNKNOWN;
        }
        double unsteadiness = Stats.median(Doubles.toArray(shortest)) / Stats.median(Doubles.toArray(arrivals));
        double significance = changes.pearsonsCorrelationCoefficient() * Math.sqrt((double) changes.count());
        return unsteadiness < 0.5
                ? CAPTURED
                : unsteadiness > 0.9
                                && significance < -2.5
                                && changes.leastSquaresFit().slope() < -0.7
                        ? ABSENT
                        : UNKNOWN;
    }

    /** Returns a row's shortest duration, the gap before it on that member, and the gap before it on the first member. */
    private static double[] leads(Matched set, int row) {
        Track last = Collections.min(set.members, Comparator.comparingLong(member -> member.duration(row)));
        return new double[] {(double) last.duration(row), gap(last, row), gap(set.members.get(0), row)};
    }

    /** Returns the time since the member's previous call, or 0 if the two ran back to back. */
    private static double gap(Track member, int row) {
        long gap = member.start(row) - member.data.calls().end(member.calls[row] - 1);
        return gap < 50_000 ? 0 : (double) gap;
    }
}
