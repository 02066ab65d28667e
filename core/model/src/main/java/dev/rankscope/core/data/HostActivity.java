package dev.rankscope.core.data;

import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import com.google.common.primitives.Longs;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says what a rank's host did at a time, or around a launch. */
final class HostActivity {
    /** Nanoseconds. A host that waited for its device is back this soon after the device ran dry. */
    private static final long WAKE_UP = 30_000;

    /** A wait for an event counts for a launch if at most this many runtime calls lie between them. */
    private static final int CALLS_BEFORE_LAUNCH = 3;

    /** Ascend launches from a thread of its own, in a range that is named after the operator. */
    private static final String DEQUEUE = "Dequeue@";

    private final Slices slices;
    private final Blocking test;

    /** Each thread's slices, by start. */
    private final int[][] byThread;

    /** The thread that runs the training loop, and so is in some slice for longest. */
    private final int mainThread;

    private final Intervals blocked;
    private final boolean[] loadingNames;

    /** Takes a stretch of host time: its innermost slice and range, and whether it is inside a data loader. */
    interface Credit {
        void to(String slice, String range, boolean loading, long nanos);
    }

    HostActivity(Slices slices, Blocking test) {
        this.slices = slices;
        this.test = test;
        int threads =
                IntStream.range(0, slices.size()).map(slices::thread).max().orElse(-1) + 1;
        IntArrayList[] rows = Stream.generate(IntArrayList::new).limit(threads).toArray(IntArrayList[]::new);
        long[] covered = new long[threads];
        IntArrayList blocking = new IntArrayList();
        for (int i = 0; i < slices.size(); i++) {
            rows[slices.thread(i)].add(i);
            covered[slices.thread(i)] +=
                    slices.parent(i).isEmpty() && !slices.name(i).startsWith("autograd::") && !isRuntime(i)
                            ? slices.end(i) - slices.start(i)
                            : 0;
            if (blocks(i)) {
                blocking.add(i);
            }
        }
        byThread = Arrays.stream(rows).map(IntArrayList::toArray).toArray(int[][]::new);
        mainThread = threads == 0 ? -1 : Longs.indexOf(covered, Longs.max(covered));
        blocked = Intervals.union(
                blocking.size(), i -> slices.start(blocking.get(i)), i -> slices.end(blocking.get(i)) + WAKE_UP);
        loadingNames = Booleans.toArray(Lists.transform(slices.names(), Compute::isDataLoading));
    }

    private boolean isRuntime(int slice) {
        return slices.category(slice) == Slices.Category.RUNTIME;
    }

    private boolean blocks(int slice) {
        return isRuntime(slice) && test.waits(slices.name(slice), slices.start(slice), slices.end(slice));
    }

    private int parent(int slice) {
        return slices.parent(slice).orElse(-1);
    }

    /** Returns how long the host's wait for the device was that lasted until about a moment; 0 if there was none. */
    long waitEndingAt(long time) {
        int wait = blocked.firstAfter(time);
        return wait < blocked.size() && blocked.start(wait) <= time ? blocked.end(wait) - blocked.start(wait) : 0;
    }

    /** Returns the innermost operator around a launch, or else the outermost runtime call. */
    String operatorOf(OptionalInt launch) {
        int outermost = launch.orElse(-1);
        for (int slice = outermost; slice >= 0; slice = parent(slice)) {
            if (isRuntime(slice)) {
                outermost = slice;
            } else if (slices.category(slice) != Slices.Category.RANGE) {
                return slices.name(slice);
            } else if (slices.name(slice).startsWith(DEQUEUE)) {
                return slices.name(slice).substring(DEQUEUE.length());
            }
        }
        return outermost < 0 ? DeviceUse.UNTRACED : slices.name(outermost);
    }

    boolean followsEventWait(OptionalInt launch) {
        if (launch.isEmpty()) {
            return false;
        }
        int[] thread = byThread[slices.thread(launch.getAsInt())];
        int seen = 0;
        for (int at = Arrays.binarySearch(thread, launch.getAsInt()) - 1; at >= 0 && seen < CALLS_BEFORE_LAUNCH; at--) {
            if (isRuntime(thread[at]) && slices.name(thread[at]).contains("StreamWaitEvent")) {
                return true;
            }
            seen += isRuntime(thread[at]) ? 1 : 0;
        }
        return false;
    }

    /** Credits each instant to the thread that made a launch or, where that shows nothing, to the main thread. */
    void during(OptionalInt launch, long from, long to, Credit credit) {
        walk(launch.isPresent() ? slices.thread(launch.getAsInt()) : mainThread, from, to, credit);
    }

    private void walk(int thread, long from, long to, Credit credit) {
        int[] rows = thread < 0 ? new int[0] : byThread[thread];
        for (long now = from; now < to; ) {
            int latest = Order.floor(rows.length, i -> slices.start(rows[i]), now);
            int slice = latest < 0 ? -1 : rows[latest];
            while (slice >= 0 && slices.end(slice) <= now) {
                slice = parent(slice);
            }
            long until = Math.min(
                    to,
                    Math.min(
                            slice < 0 ? to : slices.end(slice),
                            latest + 1 < rows.length ? slices.start(rows[latest + 1]) : to));
            if (slice < 0 && thread != mainThread) {
                walk(mainThread, now, until, credit);
            } else {
                credit(slice, until - now, credit);
            }
            now = until;
        }
    }

    private void credit(int innermost, long nanos, Credit credit) {
        String name = innermost >= 0 && blocks(innermost) ? DeviceUse.BLOCKED : null;
        String range = null;
        boolean loading = false;
        for (int slice = innermost; slice >= 0; slice = parent(slice)) {
            name = name == null && (!isRuntime(slice) || parent(slice) < 0) ? slices.name(slice) : name;
            range = range == null && slices.category(slice) == Slices.Category.RANGE ? slices.name(slice) : range;
            loading |= loadingNames[slices.nameIndex(slice)];
        }
        credit.to(
                requireNonNullElse(name, DeviceUse.UNTRACED),
                requireNonNullElse(range, DeviceUse.UNTRACED),
                loading,
                nanos);
    }
}
