package dev.rankscope.collectives;

import com.google.common.math.PairedStatsAccumulator;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The comparison of one set of peers with each other. A peer is a position in {@code peers.ranks()}. */
final class PeerGroup {
    private static final double STALL_SHARE = 0.1;
    private static final double STALL_SIGMAS = 5;
    private static final int SAMPLED_PEERS = 32;

    final Ledger ledger;
    final Peers peers;
    final Excess own;

    /** The same as {@link #own} where there are no kernels. */
    final Excess busy;

    /** The smallest excess that counts. */
    final double floor;

    /** Whether whole steps vary in work from rank to rank, as they do with sequence length. */
    final boolean workVaries;

    PeerGroup(Ledger ledger, Peers peers, double minimumShare) {
        this.ledger = ledger;
        this.peers = peers;
        own = new Excess(peers.ranks().stream().map(rank -> ledger.own[rank]).toArray(double[][]::new), ledger.ranks());
        busy = hasKernels()
                ? new Excess(
                        peers.ranks().stream().map(rank -> ledger.busy[rank]).toArray(double[][]::new), ledger.ranks())
                : own;
        floor = minimumShare * Math.max(busy.level, ledger.stepTime() / 10);
        workVaries = size() > 1 && busy.noise > 0.035 * busy.level && variesAsAWhole();
    }

    boolean hasKernels() {
        return ledger.hasCompute && ledger.onDevice;
    }

    int size() {
        return peers.ranks().size();
    }

    int rank(int peer) {
        return peers.ranks().get(peer);
    }

    /** Ranks that share a batch vary together, so varying work gives fewer independent samples than it seems. */
    double caution() {
        return workVaries ? 1.6 : 1;
    }

    /** Returns the steps in which a peer took far longer than both its peers and its own habit. */
    BitSet outliers(int peer) {
        double[] excess = own.bySteps(peer);
        double limit = Math.max(0, Stats.quantile(excess, 0.25))
                + Math.max(
                        STALL_SHARE * Math.max(own.level, ledger.stepTime() / 10),
                        STALL_SIGMAS * caution() * own.noise);
        BitSet steps = new BitSet();
        IntStream.range(0, excess.length).filter(step -> excess[step] > limit).forEach(steps::set);
        return steps;
    }

    /** Returns up to five peers that are nearest to normal. */
    List<Integer> normalPeers(int except) {
        return IntStream.range(0, size())
                .filter(peer -> peer != except && !Double.isNaN(own.usual[peer]))
                .boxed()
                .sorted(Comparator.comparingDouble(peer -> Math.abs(own.usual[peer])))
                .limit(Math.min(5, size() / 2))
                .toList();
    }

    /** Returns whether a peer was slower all through a step, where a pause would show in one or two places. */
    boolean isSlowThroughout(int peer, int step) {
        for (boolean byKernel : new boolean[] {hasKernels(), false}) {
            double[] mine = blocks(peer, step, byKernel);
            double[] theirs = normalBlocks(peer, step, byKernel);
            if (mine.length == theirs.length) {
                double[] growth = Stats.sorted(Stats.of(mine.length, i -> mine[i] - theirs[i]));
                double rest =
                        Arrays.stream(growth, 0, Math.max(0, growth.length - 2)).sum();
                return rest > 0.25 * Arrays.stream(growth).sum() && rest > Math.max(0.04 * own.level, 3 * own.noise);
            }
        }
        return false;
    }

    /** Returns whether most of a peer's excess in a step lies between two of its calls. */
    boolean isOnePause(int peer, int step) {
        double[] mine = blocks(peer, step, false);
        double[] theirs = normalBlocks(peer, step, false);
        if (mine.length != theirs.length) {
            return false;
        }
        double[] growth = Stats.of(mine.length, i -> mine[i] - theirs[i]);
        int most = Doubles.indexOf(growth, Doubles.max(growth));
        double total = Arrays.stream(growth).sum();
        return growth[most] > 0.7 * total && growth[most] < 1.3 * total && growth[most] > 0.4 * theirs[most];
    }

    /** Returns the blocks of the other peer whose step was nearest to normal; none if there is no other. */
    double[] normalBlocks(int except, int step, boolean byKernel) {
        return IntStream.range(0, size())
                .filter(peer -> peer != except && ledger.has(rank(peer), step))
                .boxed()
                .min(Comparator.comparingDouble(peer -> Math.abs(ledger.own[rank(peer)][step] - own.normal[step])))
                .map(peer -> blocks(peer, step, byKernel))
                .orElse(new double[0]);
    }

    double[] blocks(int peer, int step, boolean byKernel) {
        return ledger.timelines.get(rank(peer)).blocks(ledger.window[rank(peer)][step], byKernel);
    }

    /** Independent noise leaves a step's odd and even blocks unrelated; more work lengthens both. */
    private boolean variesAsAWhole() {
        PairedStatsAccumulator halves = new PairedStatsAccumulator();
        double[] totals = new double[2];
        int stride = (size() / SAMPLED_PEERS) | 1;
        int[] sample =
                IntStream.range(0, size()).filter(peer -> peer % stride == 0).toArray();
        double[][] previous = null;
        for (int step = 0; step < Math.min(ledger.steps.length, 40); step++) {
            double[][] sums = new double[2][sample.length];
            for (int i = 0; i < sample.length; i++) {
                double[] blocks = ledger.has(rank(sample[i]), step)
                        ? blocks(sample[i], step, ledger.hasCompute)
                        : new double[] {Double.NaN, Double.NaN};
                for (int block = 0; block < blocks.length; block++) {
                    sums[block % 2][i] += blocks[block];
                    totals[block % 2] += Double.isNaN(blocks[block]) ? 0 : blocks[block];
                }
            }
            double[][] centred = Arrays.stream(sums)
                    .map(half -> {
                        double mean = Stats.mean(half);
                        return Stats.of(half.length, i -> half[i] - mean);
                    })
                    .toArray(double[][]::new);
            for (int i = 0; previous != null && i < sample.length; i++) {
                if (!Double.isNaN(centred[0][i] + previous[0][i])) {
                    // Clipped, so that a few slow steps of one rank do not pass for a pattern.
                    halves.add(clipped(centred[0][i] - previous[0][i]), clipped(centred[1][i] - previous[1][i]));
                }
            }
            previous = centred;
        }
        boolean splits = Math.min(totals[0], totals[1]) > 0.15 * (totals[0] + totals[1]);
        if (halves.count() < 8) {
            return false;
        }
        boolean testable = splits
                && busy.noise < 0.11 * busy.level
                && halves.xStats().populationVariance() * halves.yStats().populationVariance() > 0;
        return testable ? halves.pearsonsCorrelationCoefficient() > 0.75 : busy.noise > 0.08 * busy.level;
    }

    private double clipped(double change) {
        return Math.max(-2 * busy.noise, Math.min(2 * busy.noise, change));
    }
}
