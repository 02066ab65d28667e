package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/**
 * One rank's communication calls, by start time. Times are epoch nanoseconds on its own clock, waiting included.
 *
 * <p>Where a column has a {@code has} method, asking for a cell that it denies throws {@link NoSuchElementException}.
 */
public final class Calls implements Serializable {
    static final int UNNUMBERED = Integer.MIN_VALUE;
    private static final long serialVersionUID = 2;

    private final ImmutableList<CallKind> kinds;
    private final int[] kind;
    private final long[] start;
    private final long[] end;
    private final int[] sequence;
    private final int[] step;
    private final PackedLongs bytes;
    private final PackedLongs received;
    private final Launches launches;

    Calls(
            ImmutableList<CallKind> kinds,
            int[] kind,
            long[] start,
            long[] end,
            int[] sequence,
            int[] step,
            PackedLongs bytes,
            PackedLongs received,
            Launches launches) {
        this.kinds = kinds;
        this.kind = kind;
        this.start = start;
        this.end = end;
        this.sequence = sequence;
        this.step = step;
        this.bytes = bytes;
        this.received = received;
        this.launches = launches;
    }

    /** Returns the number of calls. */
    public int size() {
        return start.length;
    }

    /** Returns the distinct kinds of call. They have no size, which is a column of its own. */
    public ImmutableList<CallKind> kinds() {
        return kinds;
    }

    /** Returns the position of a call's kind in {@link #kinds}. */
    public int kindIndex(int call) {
        return kind[call];
    }

    /** Returns a call's kind. */
    public CallKind kind(int call) {
        return kinds.get(kind[call]);
    }

    /** Returns when the rank arrived. */
    public long start(int call) {
        return start[call];
    }

    /** Returns when the call ended. */
    public long end(int call) {
        return end[call];
    }

    /** Returns the time from arrival to end. */
    public long duration(int call) {
        return end[call] - start[call];
    }

    /** Returns when the host launched the call, or its start where that was not recorded. */
    public long launch(int call) {
        return start[call] - launches.lead().get(call);
    }

    /** Returns the row of the runtime call that launched it among the rank's slices, which needs {@link Needs.Part#KERNELS}. */
    public OptionalInt launchedBy(int call) {
        return launches.sliceOf(call);
    }

    /** Returns whether the message's size is known. */
    public boolean hasBytes(int call) {
        return bytes.get(call) >= 0;
    }

    /** Returns the message's size. */
    public long bytes(int call) {
        long size = bytes.get(call);
        return size >= 0 ? size : absent("size");
    }

    /** Returns how much an all-to-all brought this rank. */
    public OptionalLong receivedBytes(int call) {
        long size = received.get(call);
        return size < 0 ? OptionalLong.empty() : OptionalLong.of(size);
    }

    /** Returns whether the profiler numbered the call. */
    public boolean hasSequence(int call) {
        return sequence[call] != UNNUMBERED;
    }

    /** Returns the number that the profiler gave the call within its group. */
    public int sequence(int call) {
        return hasSequence(call) ? sequence[call] : absent("sequence number");
    }

    /** Returns whether the call was launched in a marked step. */
    public boolean hasStep(int call) {
        return step[call] >= 0;
    }

    /** Returns the position, in the rank's steps, of the one that launched the call. */
    public int step(int call) {
        return hasStep(call) ? step[call] : absent("step");
    }

    /** Returns the first call that starts at or after a moment, or {@link #size}. */
    public int firstFrom(long time) {
        int found = Arrays.binarySearch(start, time);
        while (found > 0 && start[found - 1] == time) {
            found--;
        }
        return found >= 0 ? found : -found - 1;
    }

    /** Returns the first call that is known to have been launched before it began, or 0 if none is. */
    public int firstLaunched() {
        return launches.lead().firstPositive(size());
    }

    /** Returns when the last of the calls from {@code from} up to {@code to} ends. */
    public long latestEnd(int from, int to) {
        long latest = Long.MIN_VALUE;
        for (int call = from; call < to; call++) {
            latest = end[call] > latest ? end[call] : latest;
        }
        return latest;
    }

    /** Returns the first call after this one that another step launched, or {@link #size}. */
    public int endOfStep(int call) {
        int next = call + 1;
        while (next < step.length && step[next] == step[call]) {
            next++;
        }
        return next;
    }

    /** Returns a call's kind with its sizes. */
    CallKind sizedKind(int call) {
        return kind(call).withBytes(bytes.get(call)).withReceivedBytes(received.get(call));
    }

    private static int absent(String column) {
        throw new NoSuchElementException("The call has no " + column);
    }

    @Override
    public String toString() {
        return Text.count(size(), "communication call");
    }

    Calls withKinds(UnaryOperator<CallKind> change) {
        Ids<CallKind> changed = new Ids<>();
        int[] ids = kinds.stream().map(change).mapToInt(changed::of).toArray();
        return new Calls(
                changed.toList(),
                Arrays.stream(kind).map(old -> ids[old]).toArray(),
                start,
                end,
                sequence,
                step,
                bytes,
                received,
                launches);
    }
}
