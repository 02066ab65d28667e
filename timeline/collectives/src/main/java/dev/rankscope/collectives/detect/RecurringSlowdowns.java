package dev.rankscope.collectives.detect;

import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.internal.Order;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells the odd steps that are one rank's own fault from those that strike anyone. */
final class RecurringSlowdowns {
    private RecurringSlowdowns() {}

    static List<Slowdown> in(PeerGroup group, Set<Integer> settled) {
        Map<Integer, List<OddStep>> byPeer = OddStep.byPeer(group, settled);
        double[] sizes = Samples.sorted(byPeer.values().stream()
                .flatMap(List::stream)
                .mapToDouble(OddStep::excess)
                .toArray());
        return byPeer.values().stream()
                .filter(mine -> mine.size() >= Thresholds.RECURRING_SLOW_STEPS)
                .flatMap(mine -> judge(group, mine, sizes).stream())
                .filter(one -> one.delay() > Thresholds.RECURRING_COST * group.floor())
                .toList();
    }

    private static Optional<Slowdown> judge(PeerGroup group, List<OddStep> mine, double[] allSizes) {
        double half = Samples.median(mine.stream().mapToDouble(OddStep::excess).toArray()) / 2;
        int alike = allSizes.length - 1 - Order.floor(allSizes.length, i -> (long) allSizes[i], (long) half);
        int[] hits = mine.stream()
                .filter(odd -> odd.excess() > half)
                .mapToInt(OddStep::step)
                .toArray();
        // Pauses come in bursts, so those of adjacent steps are one event.
        int events = (int) IntStream.range(0, hits.length)
                .filter(i -> i == 0 || hits[i] > hits[i - 1] + 1)
                .count();
        int counted = alike == hits.length ? hits.length : events;
        Slowdown all = slowdown(mine);
        boolean unlikely =
                group.times().ranks() * Samples.binomialTail(counted, alike - hits.length + counted, 1.0 / group.size())
                        < Thresholds.FALSE_ALARM;
        boolean itsHabit = alike == hits.length
                && events >= Thresholds.RECURRING_PAUSES
                && (isPeriodic(hits) || all.why().cause() == Cause.DATA_LOADING);
        if ((counted >= Thresholds.RECURRING_PAUSES && unlikely) || itsHabit) {
            return Optional.of(all);
        }
        List<OddStep> throughout = mine.stream()
                .filter(odd -> !group.workVaries() && group.isSlowThroughout(odd.peer(), odd.step()))
                .toList();
        return throughout.size() >= Thresholds.RECURRING_SLOW_STEPS
                ? Optional.of(slowdown(throughout))
                : Optional.empty();
    }

    private static boolean isPeriodic(int[] steps) {
        return IntStream.range(1, steps.length).allMatch(i -> steps[i] - steps[i - 1] == steps[1] - steps[0]);
    }

    private static Slowdown slowdown(List<OddStep> odd) {
        BitSet steps = new BitSet();
        odd.forEach(each -> steps.set(each.step()));
        PeerGroup group = odd.get(0).group();
        return Slowdown.of(group, odd.get(0).peer(), steps, OddStep.inKernels(odd) ? group.busy() : group.steady());
    }
}
