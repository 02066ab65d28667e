package dev.rankscope.microbatch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Finds passes in Megatron's marks. Feed them by start time, the longer first on a tie, then call {@link #finish}. Not
 * thread-safe.
 *
 * <table>
 * <caption>What each mark does</caption>
 * <tr><th>Where<th>{@link #block}<th>{@link #layer}
 * <tr><td>Inside a forward<td>absorb<td>count as one of its layers
 * <tr><td>Outside<td>open a forward<td>add to the backward of the oldest forward that has none, which takes as many
 * as it had layers, and at least one
 * </table>
 */
public final class MegatronMachine {
    private final PassSink sink;

    /** The layer counts of the forwards that await their backward, oldest first. */
    private final Deque<Integer> awaiting = new ArrayDeque<>();

    private @Nullable Phase open;
    private long openStart;
    private long openEnd;

    /** The layers seen in an open forward, or still owed to an open backward. */
    private int layers;

    private int skipped;

    /** Starts a machine that gives its passes to a sink. */
    public MegatronMachine(PassSink sink) {
        this.sink = sink;
    }

    /** Takes a {@code TransformerBlock} mark. */
    public void block(long start, long end) {
        if (open == null || start >= openEnd) {
            close();
            open(Phase.FORWARD, start, end, 0);
        }
    }

    /** Takes a {@code TransformerLayer} mark. */
    public void layer(long start, long end) {
        if (open == Phase.FORWARD && start < openEnd) {
            layers++;
            return;
        }
        if (open != Phase.BACKWARD) {
            close();
            if (awaiting.isEmpty()) {
                skipped++;
                return;
            }
            open(Phase.BACKWARD, start, end, awaiting.remove());
        }
        openEnd = Math.max(openEnd, end);
        if (--layers == 0) {
            close();
        }
    }

    /** Closes what is open and starts afresh. Returns how many layer marks belonged to no forward. */
    @CanIgnoreReturnValue
    public int finish() {
        close();
        awaiting.clear();
        int orphans = skipped;
        skipped = 0;
        return orphans;
    }

    private void open(Phase phase, long start, long end, int count) {
        open = phase;
        openStart = start;
        openEnd = end;
        layers = count;
    }

    private void close() {
        if (open == Phase.FORWARD) {
            awaiting.add(Math.max(1, layers));
        }
        if (open != null) {
            sink.pass(open, openStart, openEnd);
        }
        open = null;
    }
}
