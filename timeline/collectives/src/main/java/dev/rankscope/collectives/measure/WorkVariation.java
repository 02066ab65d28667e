package dev.rankscope.collectives.measure;

import com.google.common.math.PairedStatsAccumulator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Tells work that varies as a whole, as it does with sequence length, from noise. */
final class WorkVariation {
    private static final int SAMPLED_PEERS = 32;
    private static final int SAMPLED_STEPS = 40;

    private WorkVariation() {}

    /** Independent noise leaves a step's odd and even blocks unrelated; more work lengthens both. */
    static boolean isPresent(StepTimes times, List<Integer> ranks, PeerComparison busy) {
        if (ranks.size() < 2 || busy.isOneStep() || !(busy.noise() > Thresholds.WORK_NOISE * busy.level())) {
            return false;
        }
        int stride = (ranks.size() / SAMPLED_PEERS) | 1;
        int[] sample = IntStream.range(0, ranks.size())
                .filter(peer -> peer % stride == 0)
                .map(ranks::get)
                .toArray();
        PairedStatsAccumulator changes = new PairedStatsAccumulator();
        double[] totals = new double[2];
        double[][] previous = null;
        for (int step = 0; step < Math.min(times.steps(), SAMPLED_STEPS); step++) {
            double[][] halves = centredHalves(times, sample, step, totals);
            for (int i = 0; previous != null && i < sample.length; i++) {
                if (!Double.isNaN(halves[0][i] + previous[0][i])) {
                    changes.add(
                            clipped(halves[0][i] - previous[0][i], busy), clipped(halves[1][i] - previous[1][i], busy));
                }
            }
            previous = halves;
        }
        if (changes.count() < Thresholds.FEWEST_CHANGES) {
            return false;
        }
        boolean testable = Math.min(totals[0], totals[1]) > Thresholds.SMALLER_HALF * (totals[0] + totals[1])
                && busy.noise() < Thresholds.CERTAIN_WORK_NOISE * busy.level()
                && changes.xStats().populationVariance() * changes.yStats().populationVariance() > 0;
        return testable
                ? changes.pearsonsCorrelationCoefficient() > Thresholds.WORK_CORRELATION
                : busy.noise() > Thresholds.UNTESTABLE_WORK_NOISE * busy.level();
    }

    /** Returns each rank's even and odd blocks of a step, less their means over the ranks, and adds them to {@code totals}. */
    private static double[][] centredHalves(StepTimes times, int[] ranks, int step, double[] totals) {
        double[][] sums = new double[2][ranks.length];
        for (int i = 0; i < ranks.length; i++) {
            double[] blocks = times.has(ranks[i], step)
                    ? times.blocks(ranks[i], step, times.hasCompute())
                    : new double[] {Double.NaN, Double.NaN};
            for (int block = 0; block < blocks.length; block++) {
                sums[block % 2][i] += blocks[block];
                totals[block % 2] += Double.isNaN(blocks[block]) ? 0 : blocks[block];
            }
        }
        for (double[] half : sums) {
            double mean = Samples.mean(half);
            Arrays.setAll(half, i -> half[i] - mean);
        }
        return sums;
    }

    /** A few slow steps of one rank must not pass for a pattern. */
    private static double clipped(double change, PeerComparison busy) {
        return Math.max(-2 * busy.noise(), Math.min(2 * busy.noise(), change));
    }

    /** Returns whether some peers' work varies as one, as it does for ranks that share a batch. They are then no independent samples. */
    static boolean isShared(PeerComparison busy, int peers) {
        double[] first = busy.bySteps(0);
        return IntStream.range(1, Math.min(peers, SAMPLED_PEERS))
                .mapToObj(busy::bySteps)
                .anyMatch(other -> {
                    double[] apart = Samples.of(first.length, step -> other[step] - first[step]);
                    double middle = Samples.median(apart);
                    return Samples.mean(Samples.of(apart.length, step -> Math.abs(apart[step] - middle)))
                            < Thresholds.SHARED_BATCH * busy.noise();
                });
    }
}
