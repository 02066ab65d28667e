package dev.rankscope.collectives;

import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.IntColumn;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** One rank's part in a replay: stretches of its own work, between which it launches calls and waits for them. */
final class Script {
    static final int LAUNCH = 0;
    static final int WAIT = 1;

    /** A wait whose cause is unknown or local, and which therefore takes as long as it did. */
    static final int PAUSE = 2;

    static final int NEXT_STEP = 3;

    /** Each event's kind in the low two bits, and its row above them. */
    final IntColumn events = new IntColumn();

    /** The own time before each event, and the busy part of that. */
    final LongColumn own = new LongColumn();

    final LongColumn busy = new LongColumn();

    /** For each event, how many of its step's calls had started before it. */
    final IntColumn block = new IntColumn();

    /** The lengths of the pauses, in order. */
    final LongColumn pauses = new LongColumn();

    /** The time blocked in calls that have no partner. */
    long unexplained;

    private final Sweep blockedSweep;
    private final Sweep busySweep;
    private final Intervals blocked;
    private long cursor;
    private int nextBlocked;
    private int started;

    /** Measures stretches that follow each other, without searching for each. */
    private static final class Sweep {
        private final Intervals intervals;
        private int next;

        Sweep(Intervals intervals, long from) {
            this.intervals = intervals;
            next = intervals.firstAfter(from);
        }

        long lengthWithin(long from, long to) {
            long length = 0;
            for (; next < intervals.size() && intervals.start(next) < to; next++) {
                length += Math.max(0, Math.min(to, intervals.end(next)) - Math.max(from, intervals.start(next)));
                if (intervals.end(next) > to) {
                    break;
                }
            }
            return length;
        }
    }

    /** {@code rowOf} gives a call's row in the replay, or -1; {@code role} says how the call takes part in it. */
    Script(Timeline timeline, List<Step> windows, IntUnaryOperator rowOf, IntUnaryOperator role) {
        Calls calls = timeline.data.calls();
        cursor = windows.get(0).start();
        long end = windows.get(windows.size() - 1).end();
        blocked = timeline.blocked(cursor, end);
        blockedSweep = new Sweep(blocked, cursor);
        busySweep = new Sweep(timeline.busy, cursor);
        int first = timeline.firstCall(cursor);
        int last = timeline.firstCall(end);
        int[] byEnd = Order.by(last - first, i -> calls.end(first + i));
        int launched = first;
        int ended = 0;
        for (Step window : windows) {
            cursor = Math.max(cursor, window.start());
            started = 0;
            while (true) {
                int ending = ended < byEnd.length ? first + byEnd[ended] : -1;
                if (launched < last
                        && calls.start(launched) < window.end()
                        && (ending < 0 || ending >= launched || calls.start(launched) < calls.end(ending))) {
                    int call = launched++;
                    if (rowOf.applyAsInt(call) >= 0 && role.applyAsInt(call) != Replay.QUEUED) {
                        add(LAUNCH, rowOf.applyAsInt(call), calls.start(call));
                    }
                    started++;
                } else if (ending >= 0 && ending < launched && calls.end(ending) <= window.end()) {
                    ended++;
                    await(calls.end(ending), rowOf.applyAsInt(ending), role.applyAsInt(ending));
                } else {
                    break;
                }
            }
            add(NEXT_STEP, 0, window.end());
        }
    }

    /** Communication that ended while the rank computed held nothing up, and costs nothing. */
    private void await(long end, int row, int role) {
        while (nextBlocked + 1 < blocked.size() && blocked.start(nextBlocked + 1) < end) {
            nextBlocked++;
        }
        if (blocked.size() == 0
                || end <= blocked.start(nextBlocked)
                || end > blocked.end(nextBlocked) + (blocked.end(nextBlocked) - blocked.start(nextBlocked)) / 10) {
            return;
        }
        if (row >= 0 && role != Replay.INDEPENDENT) {
            add(WAIT, row, end);
        } else {
            long pause = blocked.lengthWithin(cursor, end);
            unexplained += row < 0 ? pause : 0;
            pauses.add(pause);
            add(PAUSE, 0, end);
        }
    }

    private void add(int kind, int row, long time) {
        long until = Math.max(cursor, time);
        events.add(row << 2 | kind);
        block.add(started);
        own.add(until - cursor - blockedSweep.lengthWithin(cursor, until));
        busy.add(busySweep.lengthWithin(cursor, until));
        cursor = until;
    }
}
