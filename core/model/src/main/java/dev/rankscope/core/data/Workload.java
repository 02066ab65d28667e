package dev.rankscope.core.data;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.rankscope.core.internal.Order;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** How much work a rank was given over time: tokens, or the elements of its operators' inputs. Immutable. */
public final class Workload implements Serializable {
    static final Workload NONE = new Workload(new long[0], new long[0]);
    private static final long serialVersionUID = 1;

    private final long[] times;
    private final long[] amounts;

    private Workload(long[] times, long[] amounts) {
        this.times = times;
        this.amounts = amounts;
    }

    /** Takes moments and amounts in turn, in any order. */
    static Workload of(LongArrayList marks, long origin) {
        int[] order = Order.by(marks.size() / 2, i -> marks.get(2 * i));
        return new Workload(
                Arrays.stream(order).mapToLong(i -> marks.get(2 * i) + origin).toArray(),
                Arrays.stream(order).mapToLong(i -> marks.get(2 * i + 1)).toArray());
    }

    static Workload join(List<Workload> windows) {
        return new Workload(
                Longs.concat(windows.stream().map(each -> each.times).toArray(long[][]::new)),
                Longs.concat(windows.stream().map(each -> each.amounts).toArray(long[][]::new)));
    }

    /** Returns the work from one moment up to another; 0 where no sizes were recorded. */
    public long within(long from, long to) {
        return Arrays.stream(
                        amounts,
                        Order.floor(times.length, i -> times[i], from - 1) + 1,
                        Order.floor(times.length, i -> times[i], Math.max(from, to) - 1) + 1)
                .reduce(0, LongMath::saturatedAdd);
    }
}
