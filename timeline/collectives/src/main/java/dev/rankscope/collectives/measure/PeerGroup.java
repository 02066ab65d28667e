package dev.rankscope.collectives.measure;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One set of peers, compared with each other. A peer is an index into {@link #ranks}. Immutable. */
public final class PeerGroup {
    private final StepTimes times;
    private final PeerSet peers;
    private final PeerComparison own;
    private final PeerComparison busy;
    private final PeerComparison idle;
    private final double floor;
    private final boolean workVaries;
    private final double caution;

    /** For each step, the overlapped compute of a peer that has little. */
    private final double[] leastOverlap;

    private final Optional<WorkShares> shares;

    /** For each step, what the shares of work add; nothing without {@link #shares}. */
    private final List<WorkShares.Extra> extra;

    // Each of thousands of culprits asks for the same normal peers.
    private final Supplier<List<Integer>> mostNormal =
            Suppliers.memoize(() -> nearest(Thresholds.NORMAL_PEERS + 1, peer -> own().usual(peer)));
    private final Map<Integer, List<Integer>> mostNormalInStep = new ConcurrentHashMap<>();

    PeerGroup(StepTimes times, PeerSet peers, double minimumShare) {
        this.times = times;
        this.peers = peers;
        shares = WorkShares.among(times, peers.ranks());
        extra = shares.stream()
                .flatMap(known -> IntStream.range(0, times.steps()).mapToObj(known::extra))
                .toList();
        own = compare(Measure.OWN);
        busy = times.hasKernels() ? compare(Measure.BUSY) : own;
        idle = times.hasKernels() ? compare(Measure.IDLE) : own;
        floor = minimumShare * scale(busy);
        leastOverlap = Samples.of(times.hasKernels() ? times.steps() : 0, step -> {
            double[] overlaps =
                    Samples.sorted(Samples.of(size(), peer -> times.at(Measure.OVERLAPPED, rank(peer), step)));
            return overlaps.length == 0
                    ? Double.NaN
                    : overlaps[(int) (Thresholds.REFERENCE_QUANTILE * (overlaps.length - 1))];
        });
        workVaries = WorkVariation.isPresent(times, peers.ranks(), busy);
        caution = workVaries && WorkVariation.isShared(busy, size()) ? Thresholds.VARYING_WORK_CAUTION : 1;
    }

    private PeerComparison compare(Measure measure) {
        return new PeerComparison(
                IntStream.range(0, size())
                        .mapToObj(peer -> Samples.of(times.steps(), step -> at(measure, peer, step)))
                        .toArray(double[][]::new),
                times.ranks(),
                times.hasKernels());
    }

    /** Returns a peer's time in a step, as it would be with an even share of the work. */
    public double at(Measure measure, int peer, int step) {
        return times.at(measure, rank(peer), step)
                - (extra.isEmpty() || measure == Measure.IDLE
                        ? 0
                        : extra.get(step).net().get(peer));
    }

    /** Returns how the work is shared, if the trace has sizes that explain the peers' times. */
    public Optional<WorkShares> shares() {
        return shares;
    }

    /** Returns the positions of the ranks that sizes show to have notably more work in nearly every step. */
    public List<Integer> alwaysBusier() {
        return IntStream.range(0, extra.isEmpty() ? 0 : size())
                .filter(peer -> Samples.quantile(
                                Samples.of(
                                        times.steps(),
                                        step -> extra.get(step).net().get(peer)),
                                Thresholds.MOST_STEPS)
                        > Thresholds.DATA_IMBALANCE * busy.level())
                .mapToObj(this::rank)
                .toList();
    }

    /** Returns whether all-to-alls share out the work. Where they give no sizes, that shows in who always has more. */
    public boolean isRouted() {
        return shares.filter(known -> known.source() == WorkShares.Source.EXPERTS
                        || (WorkShares.hasAllToAll(times, rank(0))
                                && times.completeSteps() > 1
                                && !alwaysBusier().isEmpty()))
                .isPresent();
    }

    /** Returns what a peer spends in a mean step on work beyond an even share. */
    public double extraWork(int peer) {
        return extra.isEmpty()
                ? 0
                : Samples.mean(Samples.of(
                        times.steps(), step -> extra.get(step).gross().get(peer)));
    }

    /** Returns what uneven shares add to a mean step, if each stretch waits for its busiest peer. */
    public double busiestExtra() {
        return Samples.mean(
                extra.stream().mapToDouble(WorkShares.Extra::busiest).toArray());
    }

    /** Returns the comparison of the time in which the device is idle, which is that of own time where there are no kernels. */
    public PeerComparison idle() {
        return idle;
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

    /** Returns whether a peer is slower in a measure in most steps, by more than the floor and than noise explains. */
    public boolean isLasting(PeerComparison measure, int peer) {
        return measure.isLasting(peer, floorOf(measure), caution);
    }

    /** Idle time is a small part of a step, so in one step it is held to the bar of all own time. */
    private double floorOf(PeerComparison measure) {
        return measure == idle && idle.isOneStep() && size() > 1
                ? Math.max(floor, Thresholds.ONE_STEP_IDLE * scale(own))
                : floor;
    }

    /**
     * Returns the smallest lasting slowdown of a peer that would surely show, as a share of its work; NaN if it cannot be
     * judged. One of just the threshold's size would show only half of the time, so a margin is added.
     */
    public double detectable(int peer) {
        double lead = -Math.min(0, own.usual(peer));
        // A slow rank makes its peers wait beside their compute, which slows them and hides a part of the difference.
        boolean contends = times.hasKernels()
                && times.mean(Measure.OVERLAPPED, rank(peer)) > Thresholds.CONTENDING_SHARE * busy.level();
        return (contends ? Thresholds.CONTENTION_MARGIN : 1)
                * Thresholds.GUARANTEE_MARGIN
                * Stream.of(busy, idle)
                        .mapToDouble(measure -> measure.threshold(peer, floorOf(measure), caution)
                                + Thresholds.POWER_SIGMAS * measure.error(peer)
                                + lead)
                        .reduce(0, Math::max)
                / Math.max(1, busy.level() - lead);
    }

    /**
     * Returns how much of a peer's kernel time in some steps may be due to calls beside it. A rank that waits in a call on
     * another stream loses processors to it, and so computes more slowly than the rank that it waits for.
     */
    public double contention(int peer, IntStream steps) {
        return !times.hasKernels()
                ? 0
                : Thresholds.CONTENTION
                        * Math.max(
                                0,
                                steps.mapToDouble(step ->
                                                times.at(Measure.OVERLAPPED, rank(peer), step) - leastOverlap[step])
                                        .average()
                                        .orElse(0));
    }

    /** Returns the measure in which odd steps stand out. Where work varies, only idle time is steady. */
    public PeerComparison steady() {
        return workVaries ? idle : own;
    }

    /** Returns the steps in which a peer took far longer than both its peers and its own habit. */
    public BitSet outliers(int peer) {
        double[] excess = steady().bySteps(peer);
        double least = Thresholds.STALL_SHARE * scale(own);
        double limit = own.isOneStep()
                ? (isLasting(own, peer) || (isLasting(idle, peer) && own.usual(peer) > idle.usual(peer) / 2)
                        ? 0
                        : Double.NaN)
                : Math.max(0, Samples.quantile(excess, Thresholds.REFERENCE_QUANTILE))
                        + Math.max(least, Thresholds.STALL_SIGMAS * steady().noise());
        BitSet steps = new BitSet();
        IntStream.range(0, excess.length).filter(step -> excess[step] > limit).forEach(steps::set);
        return steps;
    }

    /** Returns the positions of a few ranks that are nearest to normal. */
    public List<Integer> normalRanks(int except) {
        return mostNormal.get().stream()
                .filter(peer -> peer != except)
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
        return mostNormalInStep
                .computeIfAbsent(
                        step, unseen -> nearest(2, peer -> times.at(Measure.OWN, rank(peer), step) - own.normal(step)))
                .stream()
                .filter(peer -> peer != except)
                .findFirst()
                .map(peer -> times.blocks(rank(peer), step, byKernel))
                .orElse(new double[0]);
    }

    /** Returns the peers whose excess is nearest to zero, the earlier of equals first. */
    private List<Integer> nearest(int count, IntToDoubleFunction excess) {
        double[] distance = Samples.of(size(), peer -> Math.abs(excess.applyAsDouble(peer)));
        return IntStream.range(0, size())
                .filter(peer -> !Double.isNaN(distance[peer]))
                .boxed()
                .collect(Comparators.least(
                        count,
                        Comparator.<Integer>comparingDouble(peer -> distance[peer])
                                .thenComparingInt(peer -> peer)));
    }
}
