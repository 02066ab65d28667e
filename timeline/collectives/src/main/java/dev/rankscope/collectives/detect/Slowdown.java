package dev.rankscope.collectives.detect;

import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A peer that takes {@code excess} longer in each of some steps. */
record Slowdown(PeerGroup group, int peer, BitSet steps, double excess, Attribution why, Intervention fix) {

    static Slowdown of(PeerGroup group, int peer, BitSet steps, boolean inKernels) {
        double[] bySteps = (inKernels ? group.busy() : group.own()).bySteps(peer);
        double excess =
                steps.stream().mapToDouble(step -> bySteps[step]).average().orElse(0);
        // A fault that shows in most steps is mended in all; picking the worse ones would count their noise as a
        // saving.
        IntPredicate mended =
                3 * steps.cardinality() > 2 * bySteps.length ? step -> !Double.isNaN(bySteps[step]) : steps::get;
        boolean pause = !inKernels
                && steps.stream().limit(Thresholds.RECURRING_PAUSES).allMatch(step -> group.isOnePause(peer, step));
        Intervention.Builder fix = Intervention.builder();
        IntStream.range(0, bySteps.length).filter(mended).forEach(step -> fix.normalise(group, peer, step, pause));
        return new Slowdown(
                group, peer, steps, excess, Attribution.of(group, peer, steps::get, excess, inKernels), fix.build());
    }

    int rank() {
        return group.rank(peer);
    }

    double delay() {
        return excess * steps.cardinality() / group.times().steps();
    }
}
