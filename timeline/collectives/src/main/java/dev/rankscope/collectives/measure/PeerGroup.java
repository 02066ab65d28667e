package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** One set of peers, compared with each other. A peer is an index into {@link #ranks}. Immutable. */
public final class PeerGroup {
    private final StepTimes times;
    private final PeerSet peers;
    private final PeerComparison own;
    private final PeerComparison busy;
    private final double floor;
    private final boolean workVaries;

    PeerGroup(StepTimes times, PeerSet peers, double minimumShare) {
        this.times = times;
        this.peers = peers;
        own = compare(Measure.OWN);
        busy = times.hasKernels() ? compare(Measure.BUSY) : own;
        floor = minimumShare * scale(busy);
        workVaries = WorkVariation.isPresent(times, peers.ranks(), busy);
    }

    private PeerComparison compare(Measure measure) {
        return new PeerComparison(
                peers.ranks().stream().map(rank -> times.row(measure, rank)).toArray(double[][]::new), times.ranks());
    }

    private double scale(PeerComparison measure) {
        return Math.max(measure.level(), Thresholds.LEAST_OWN_SHARE * times.stepTime());
    }

    public StepTimes times() {
        return times;
    }

    public ImmutableList<Integer> ranks() {
        return peers.ranks();
    }

    public int stage() {
        return peers.stage();
    }

    public int size() {
        return peers.ranks().size();
    }

    public int rank(int peer) {
        return peers.ranks().get(peer);
    }

    public PeerComparison own() {
        return own;
    }

    /** Returns the comparison of kernel time, which is that of own time where there are no kernels. */
    public PeerComparison busy() {
        return busy;
    }

    /** Returns the smallest excess that counts. */
    public double floor() {
        return floor;
    }

    /** Returns whether whole steps vary in work from rank to rank, as they do with sequence length. */
    public boolean workVaries() {
        return workVaries;
    }

    private double caution() {
        return workVaries ? Thresholds.VARYING_WORK_CAUTION : 1;
    }

    /** Returns whether a peer is slower in a measure in most steps, by more than the floor and than noise explains. */
    public boolean isLasting(PeerComparison measure, int peer) {
        return measure.isLasting(peer, floor, caution());
    }

    /** Returns the smallest lasting slowdown of a peer that would show, as a share; NaN if it cannot be judged. */
    public double detectable(int peer) {
        return busy.threshold(peer, floor, caution()) / busy.level();
    }

    /** Returns the steps in which a peer took far longer than both its peers and its own habit. */
    public BitSet outliers(int peer) {
        double[] excess = own.bySteps(peer);
        double limit = Math.max(0, Samples.quantile(excess, Thresholds.REFERENCE_QUANTILE))
                + Math.max(Thresholds.STALL_SHARE * scale(own), Thresholds.STALL_SIGMAS * caution() * own.noise());
        BitSet steps = new BitSet();
        IntStream.range(0, excess.length).filter(step -> excess[step] > limit).forEach(steps::set);
        return steps;
    }

    /** Returns the positions of a few ranks that are nearest to normal. */
    public List<Integer> normalRanks(int except) {
        return IntStream.range(0, size())
                .filter(peer -> peer != except && !Double.isNaN(own.usual(peer)))
                .boxed()
                .sorted(Comparator.comparingDouble(peer -> Math.abs(own.usual(peer))))
                .limit(Math.min(Thresholds.NORMAL_PEERS, size() / 2))
                .map(this::rank)
                .toList();
    }

    /** Returns whether a peer was slower all through a step, where a pause would show in one or two places. */
    public boolean isSlowThroughout(int peer, int step) {
        for (boolean byKernel : new boolean[] {times.hasKernels(), false}) {
            double[] mine = times.blocks(rank(peer), step, byKernel);
            double[] theirs = normalBlocks(peer, step, byKernel);
            if (mine.length == theirs.length) {
                double[] growth = Samples.sorted(Samples.of(mine.length, i -> mine[i] - theirs[i]));
                double rest =
                        Arrays.stream(growth, 0, Math.max(0, growth.length - 2)).sum();
                return rest > Thresholds.SPREAD_EXCESS * Arrays.stream(growth).sum()
                        && rest
                                > Math.max(
                                        Thresholds.SPREAD_LEAST_SHARE * own.level(),
                                        Thresholds.CLIP_SIGMAS * own.noise());
            }
        }
        return false;
    }

    /** Returns whether most of a peer's excess in a step lies between two of its calls. */
    public boolean isOnePause(int peer, int step) {
        double[] mine = times.blocks(rank(peer), step, false);
        double[] theirs = normalBlocks(peer, step, false);
        if (mine.length != theirs.length) {
            return false;
        }
        double[] growth = Samples.of(mine.length, i -> mine[i] - theirs[i]);
        int most = Doubles.indexOf(growth, Doubles.max(growth));
        double total = Arrays.stream(growth).sum();
        return Math.abs(growth[most] - total) < Thresholds.PAUSE_TOLERANCE * total
                && growth[most] > Thresholds.PAUSE_LEAST_GROWTH * theirs[most];
    }

    /** Returns the blocks of the other peer whose step was nearest to normal; none if there is no other. */
    public double[] normalBlocks(int except, int step, boolean byKernel) {
        return IntStream.range(0, size())
                .filter(peer -> peer != except && times.has(rank(peer), step))
                .boxed()
                .min(Comparator.comparingDouble(
                        peer -> Math.abs(times.at(Measure.OWN, rank(peer), step) - own.normal(step))))
                .map(peer -> times.blocks(rank(peer), step, byKernel))
                .orElse(new double[0]);
    }
}
