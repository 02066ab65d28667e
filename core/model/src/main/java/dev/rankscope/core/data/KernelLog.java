package dev.rankscope.core.data;

import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.IntColumn;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.List;

/** Device work in the order in which a reader met it. */
final class KernelLog {
    private final Ids<String> names = new Ids<>();
    private final IntColumn name = new IntColumn();
    private final LongColumn launch = new LongColumn();
    private final LongColumn start = new LongColumn();
    private final LongColumn end = new LongColumn();

    void add(String what, long launched, long from, long to) {
        name.add(names.of(what));
        launch.add(launched);
        start.add(from);
        end.add(to);
    }

    Compute build(List<Step> steps, long origin, SliceLog.Digest host) {
        int[] order = Order.by(start.size(), start::get);
        long[] stepEnds = steps.stream().mapToLong(Step::end).toArray();
        Totals.Builder totals = new Totals.Builder();
        StepFinder finder = new StepFinder(steps);
        for (int i : order) {
            int step = finder.at(launch.get(i) + origin);
            totals.add(names.get(name.get(i)), step, end.get(i) - start.get(i));
            if (step >= 0) {
                stepEnds[step] = Math.max(stepEnds[step], end.get(i) + origin);
            }
        }
        boolean onDevice = order.length > 0;
        Intervals busy = onDevice
                ? Intervals.union(order.length, i -> start.get(order[i]) + origin, i -> end.get(order[i]) + origin)
                : host.busy();
        return new Compute(busy, onDevice, ImmutableLongArray.copyOf(stepEnds), totals.build(), host.totals());
    }
}
