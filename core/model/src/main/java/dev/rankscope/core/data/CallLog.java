package dev.rankscope.core.data;

import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.IntColumn;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.IdentityHashMap;
import java.util.List;

/** Communication calls in the order in which a reader met them. */
final class CallLog {
    private final Ids<CallKind> kinds = new Ids<>();
    private final IdentityHashMap<CallKind, Integer> recent = new IdentityHashMap<>();
    private final IntColumn kind = new IntColumn();
    private final IntColumn sequence = new IntColumn();
    private final LongColumn launch = new LongColumn();
    private final LongColumn start = new LongColumn();
    private final LongColumn end = new LongColumn();

    void add(CallKind what, int number, long launched, long from, long to) {
        // Readers reuse a few instances, and finding those by identity spares hashing four strings.
        Integer id = recent.get(what);
        if (id == null) {
            id = kinds.of(what);
            if (recent.size() < 256) {
                recent.put(what, id);
            }
        }
        kind.add(id);
        sequence.add(number);
        launch.add(launched);
        start.add(from);
        end.add(to);
    }

    Calls build(List<Step> steps, long origin) {
        int[] order = Order.by(start.size(), start::get);
        long[] starts = start.pick(order);
        long[] ends = end.pick(order);
        int[] step = new int[order.length];
        int current = -1;
        long from = 0;
        long to = 0;
        for (int i = 0; i < order.length; i++) {
            starts[i] += origin;
            ends[i] += origin;
            long launched = launch.get(order[i]) + origin;
            if (launched < from || launched >= to) {
                current = Step.at(steps, launched);
                from = current < 0 ? 0 : steps.get(current).start();
                to = current < 0 ? 0 : steps.get(current).end();
            }
            step[i] = current;
        }
        return new Calls(kinds.toList(), kind.pick(order), starts, ends, sequence.pick(order), step);
    }
}
