package dev.rankscope.microbatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;

/**
 * Finds passes in FSDP's slices. Feed them by start time, the longer first on a tie, then call {@link #finish}. It
 * keeps no slice and allocates nothing. Not thread-safe.
 *
 * <table>
 * <caption>What each slice does</caption>
 * <tr><th>State<th>{@link #forward}<th>{@link #autograd}<th>{@link #handOver}
 * <tr><td>Init<td>open a forward<td>skip, and count<td>skip
 * <tr><td>Forward<td>absorb if inside, else open another<td>open a backward<td>skip
 * <tr><td>Backward<td>absorb if inside, else open a forward<td>extend<td>extend; close if after its end
 * <tr><td>Communication<td>open a forward<td>open a backward<td>skip
 * </table>
 */
public final class FsdpMachine {
    private enum State {
        INIT,
        FORWARD,
        BACKWARD,
        COMMUNICATION
    }

    private final PassSink sink;
    private State state = State.INIT;
    private long openStart;
    private long openEnd;
    private int skipped;

    /** Starts a machine that gives its passes to a sink. */
    public FsdpMachine(PassSink sink) {
        this.sink = sink;
    }

    /** Takes a {@code FullyShardedDataParallel.forward} slice, of any depth. */
    public void forward(long start, long end) {
        if (!isOpen() || start >= openEnd) {
            enter(State.FORWARD, start, end);
        }
    }

    /** Takes a slice whose name starts with {@code autograd::engine}. */
    public void autograd(long start, long end) {
        switch (state) {
            case INIT -> skipped++;
            case FORWARD, COMMUNICATION -> enter(State.BACKWARD, start, end);
            case BACKWARD -> openEnd = Math.max(openEnd, end);
        }
    }

    /** Takes the mark of a backward pass handing its gradients over: {@code Enqueue@record_event} on Ascend. */
    public void handOver(long start, long end) {
        if (state == State.BACKWARD) {
            boolean after = start >= openEnd;
            openEnd = Math.max(openEnd, end);
            if (after) {
                enter(State.COMMUNICATION, end, end);
            }
        }
    }

    /** Closes what is open and starts afresh. Returns how many autograd slices came before any forward. */
    @CanIgnoreReturnValue
    public int finish() {
        enter(State.INIT, 0, 0);
        int orphans = skipped;
        skipped = 0;
        return orphans;
    }

    private boolean isOpen() {
        return state == State.FORWARD || state == State.BACKWARD;
    }

    private void enter(State next, long start, long end) {
        if (isOpen()) {
            sink.pass(state == State.FORWARD ? Phase.FORWARD : Phase.BACKWARD, openStart, openEnd);
        }
        state = next;
        openStart = start;
        openEnd = end;
    }
}
