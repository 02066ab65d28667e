package dev.rankscope.collectives.whatif;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.RankTimeline;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.data.Calls;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Gives all peers the same time between any two calls that hold them up, for a replay. Nothing is taken away, so what it
 * saves is the waiting that unevenness causes, even if it averages out over a step. Thread-safe.
 */
public final class Evening {
    private static final int SAMPLED_PEERS = 8;
    private static final int SAMPLED_CALLS = 2_000;

    private final PeerGroup group;
    private final StepTimes times;
    private final boolean idle;
    private final IntToDoubleFunction slowness;
    private final Set<Sort> background = new HashSet<>();
    private final Map<Integer, Means> means = new ConcurrentHashMap<>();

    /** Calls that do the same job on each peer. */
    private record Sort(String type, String role) {}

    /** The peers' mean time in each stretch of a step, or in the whole step where their stretches differ in number. */
    private record Means(ImmutableDoubleArray stretches, boolean whole) {}

    private Evening(PeerGroup group, boolean idle, IntToDoubleFunction slowness) {
        this.group = group;
        this.idle = idle;
        this.slowness = slowness;
        times = group.times();
        for (int peer = 0; peer < group.size(); peer += (group.size() / SAMPLED_PEERS) | 1) {
            noteBackground(group.rank(peer));
        }
    }

    /** Evens out the work that sizes do not explain. A culprit stays as much slower as it is. */
    public static Intervention work(PeerGroup group, Set<Integer> culprits) {
        return new Evening(
                        group,
                        false,
                        peer -> culprits.contains(group.rank(peer)) ? Math.max(1, Mending.slowness(group, peer)) : 1)
                .intervention();
    }

    /** Evens out the time in which devices are idle, if the profile shows it. */
    public static Intervention idleTime(PeerGroup group) {
        return group.times().hasKernels() ? new Evening(group, true, peer -> 1).intervention() : Intervention.NONE;
    }

    /** Gives each peer an even share of the work that sizes show. */
    public static Intervention shares(PeerGroup group) {
        return Intervention.of(group.shares().stream()
                .flatMap(shares -> group.ranks().stream()
                        .map(rank -> Intervention.onRank(
                                rank, step -> Scaling.ofWork(group.times(), shares.factors(rank, step)))))
                .toList());
    }

    private Intervention intervention() {
        return Intervention.of(IntStream.range(0, group.size() > 1 ? group.size() : 0)
                .mapToObj(peer -> Intervention.onRank(group.rank(peer), step -> scaling(peer, step)))
                .toList());
    }

    private Sort sortOf(int rank, int call) {
        return new Sort(
                times.timeline(rank).calls().kind(call).type(),
                times.job().groupOf(rank, call).role());
    }

    /** Calls beside compute start whenever their stream is free, so they do not mark the same place on each peer. */
    private void noteBackground(int rank) {
        RankTimeline timeline = times.timeline(rank);
        Calls calls = timeline.calls();
        Multiset<Sort> all = HashMultiset.create();
        Multiset<Sort> overlapped = HashMultiset.create();
        for (int call = 0; call < Math.min(calls.size(), SAMPLED_CALLS); call++) {
            long span = Math.max(times.job().transferOf(rank, call), 0);
            boolean beside = times.hasCompute()
                    ? 2 * timeline.busy().lengthWithin(calls.start(call), calls.start(call) + span) > span
                    : timeline.isBackground(call);
            all.add(sortOf(rank, call));
            overlapped.add(sortOf(rank, call), beside ? 1 : 0);
        }
        background.addAll(Sets.filter(
                overlapped.elementSet(),
                sort -> overlapped.count(sort) > Thresholds.OVERLAPPED_SHARE * all.count(sort)));
    }

    /** Returns the stretch of each block of a step. */
    private int[] stretchOf(int rank, int step, int blocks) {
        int first = times.firstCall(rank, step);
        int[] stretch = new int[blocks];
        for (int block = 1; block < blocks; block++) {
            stretch[block] = stretch[block - 1] + (background.contains(sortOf(rank, first + block - 1)) ? 0 : 1);
        }
        return stretch;
    }

    private double[] stretches(int peer, int step) {
        int rank = group.rank(peer);
        double[] work = times.workBlocks(rank, step);
        double[] own = idle ? times.blocks(rank, step, false) : work;
        Optional<double[]> shares = group.shares().filter(known -> !idle).map(known -> known.factors(rank, step));
        int[] stretch = stretchOf(rank, step, work.length);
        double[] sums = new double[stretch[work.length - 1] + 1];
        for (int block = 0; block < work.length; block++) {
            sums[stretch[block]] += idle
                    ? own[block] - work[block]
                    : work[block] * (shares.isPresent() ? shares.get()[block] : 1) / slowness.applyAsDouble(peer);
        }
        return sums;
    }

    private Means meansOf(int step) {
        List<double[]> all = IntStream.range(0, group.size())
                .filter(peer -> times.has(group.rank(peer), step))
                .mapToObj(peer -> stretches(peer, step))
                .toList();
        boolean whole = all.stream().anyMatch(each -> each.length != all.get(0).length);
        double[] sums = new double[whole ? 1 : all.get(0).length];
        for (double[] each : all) {
            for (int i = 0; i < each.length; i++) {
                sums[whole ? 0 : i] += each[i] / all.size();
            }
        }
        return new Means(ImmutableDoubleArray.copyOf(sums), whole);
    }

    private Scaling scaling(int peer, int step) {
        Means even = means.computeIfAbsent(step, this::meansOf);
        double[] mine = stretches(peer, step);
        int rank = group.rank(peer);
        int[] stretch = stretchOf(
                rank,
                step,
                times.timeline(rank).firstCall(times.window(rank, step).end()) - times.firstCall(rank, step) + 1);
        double[] factors = even.whole
                ? new double[] {even.stretches.get(0) / Arrays.stream(mine).sum()}
                : Samples.of(stretch.length, block -> even.stretches.get(stretch[block]) / mine[stretch[block]]);
        return idle ? Scaling.of(new double[] {1}, factors) : Scaling.ofWork(times, factors);
    }
}
