package dev.rankscope.core.data;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;

/** Tells the runtime calls in which the host waits for its device from those that are its own work. */
final class Blocking {
    /** For digests that do not ask. */
    static final Blocking NO_DEVICE = new Blocking(() -> Intervals.NONE);

    /** A call that only enqueues returns within some tens of microseconds. A longer one may have met a full queue. */
    private static final long LONG_CALL_NANOS = 100_000;

    /** A copy to pageable memory waits for its stream, so a shorter one is suspect already. */
    private static final long LONG_COPY_NANOS = 30_000;

    private final Supplier<Intervals> deviceBusy;

    /** The device's busy time is worked out only if some call needs it. */
    Blocking(Supplier<Intervals> deviceBusy) {
        this.deviceBusy = Suppliers.memoize(deviceBusy::get);
    }

    /** Returns whether a call can have waited, judged without the device. Allocating and compiling are the host's work. */
    static boolean isPossible(String call, long start, long end) {
        return synchronises(call)
                || (end - start > LONG_COPY_NANOS
                        && (end - start > LONG_CALL_NANOS || call.contains("Memcpy"))
                        && !call.contains("alloc")
                        && !call.contains("Alloc")
                        && !call.contains("Compile")
                        && !call.contains("GraphLaunch"));
    }

    private static boolean synchronises(String call) {
        return call.contains("Synchronize");
    }

    /** A long call onto an idle device waits for nothing: it is just slow. */
    boolean waits(String call, long start, long end) {
        return isPossible(call, start, end)
                && (synchronises(call) || 2 * deviceBusy.get().lengthWithin(start, end) > end - start);
    }
}
