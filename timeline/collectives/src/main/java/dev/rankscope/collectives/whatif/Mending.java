package dev.rankscope.collectives.whatif;

import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Makes one peer like a normal one, for a replay. */
public final class Mending {
    private Mending() {}

    /** Mends a peer's time in some steps. Where work varies, only its idle time is; see {@link #speed}. */
    public static Intervention steps(PeerGroup group, int peer, IntPredicate steps) {
        return Intervention.onRank(
                group.rank(peer),
                step -> !steps.test(step)
                        ? Scaling.SAME
                        : group.times().hasKernels()
                                ? onDevice(
                                        group,
                                        peer,
                                        step,
                                        group.workVaries()
                                                ? 1
                                                : group.busy().normal(step) / group.at(Measure.BUSY, peer, step),
                                        group.idle().normal(step))
                                : onHost(group, peer, step));
    }

    /** Gives a peer a normal one's speed, and leaves it the work that it has in each step. */
    public static Intervention speed(PeerGroup group, int peer) {
        return Intervention.scaleWork(group.times(), List.of(group.rank(peer)), 1 / slowness(group, peer));
    }

    static double slowness(PeerGroup group, int peer) {
        return 1 + group.busy().usual(peer) / group.busy().level();
    }

    /** Cuts a peer's idle time to so much in each step. */
    public static Intervention idleTime(PeerGroup group, int peer, double nanos) {
        return Intervention.onRank(group.rank(peer), step -> onDevice(group, peer, step, 1, nanos));
    }

    private static Scaling onDevice(PeerGroup group, int peer, int step, double busyFactor, double idleTime) {
        double[] own = group.times().blocks(group.rank(peer), step, false);
        double[] busy = group.times().busyBlocks(group.rank(peer), step);
        double[] idle = Samples.of(own.length, block -> own[block] - busy[block]);
        double cap = cap(idle, idleTime);
        return Scaling.of(new double[] {busyFactor}, Samples.of(idle.length, block -> Math.min(1, cap / idle[block])));
    }

    /** Returns the length to which the longest gaps must be cut for all to add up to {@code total}. A pause is then cut alone. */
    private static double cap(double[] gaps, double total) {
        double[] ascending = Samples.sorted(gaps);
        double left = total;
        for (int i = 0; i < ascending.length; i++) {
            if (ascending[i] * (ascending.length - i) > left) {
                return left / (ascending.length - i);
            }
            left -= ascending[i];
        }
        return Double.POSITIVE_INFINITY;
    }

    /** Without kernels, a pause is mended where it happened, and anything else in proportion. */
    private static Scaling onHost(PeerGroup group, int peer, int step) {
        StepTimes times = group.times();
        if (!group.isOnePause(peer, step)) {
            return Scaling.ofWork(times, group.own().normal(step) / group.at(Measure.OWN, peer, step));
        }
        double[] mine = times.blocks(group.rank(peer), step, false);
        double[] normal = group.normalBlocks(peer, step, false);
        double adjustment =
                group.own().normal(step) / Math.max(1, Arrays.stream(normal).sum());
        return Scaling.ofWork(times, Samples.of(mine.length, block -> adjustment * normal[block] / mine[block]));
    }
}
