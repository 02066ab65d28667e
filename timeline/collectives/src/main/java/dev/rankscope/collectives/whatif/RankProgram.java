package dev.rankscope.collectives.whatif;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.rankscope.collectives.measure.RankTimeline;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.Order;
import java.util.List;
import java.util.OptionalLong;

/** One rank's part in a replay: stretches of its own work, between which it launches calls and waits for them. Immutable. */
final class RankProgram {
    /** What the rank does after a stretch of work. */
    enum Action {
        LAUNCH,
        WAIT,
        /** A wait whose cause is unknown or local, and which therefore takes as long as it did. */
        PAUSE,
        NEXT_STEP
    }

    private final Action[] actions;
    private final long[] operand;

    // The rank's own time before each action, the compute within that, and how many calls of the step have started.
    private final long[] own;
    private final long[] busy;
    private final int[] block;
    private int size;
    /** For each launch, if the host's waiting was recorded: how long it was ahead, and how long it took since the one before. */
    private final IntLongHashMap lead = new IntLongHashMap();

    private final IntLongHashMap pace = new IntLongHashMap();
    private final long unexplained;

    RankProgram(RankTimeline timeline, int rank, List<Step> windows, ReplayRows rows) {
        Recorder recorder = new Recorder(
                timeline,
                windows.get(0).start(),
                windows.get(windows.size() - 1).end());
        // A call is launched and awaited at most once.
        actions = new Action[2 * (recorder.last - recorder.first) + windows.size()];
        operand = new long[actions.length];
        own = new long[actions.length];
        busy = new long[actions.length];
        block = new int[actions.length];
        recorder.walk(rank, windows, rows);
        unexplained = recorder.unexplained;
    }

    int size() {
        return size;
    }

    Action action(int i) {
        return actions[i];
    }

    long operand(int i) {
        return operand[i];
    }

    /** Returns the own time before an action. */
    @SuppressWarnings("ReferenceEquality") // It is only a shortcut.
    long work(int i, Scaling scaling) {
        return scaling == Scaling.SAME ? own[i] : scaling.apply(own[i], busy[i], block[i]);
    }

    /** Returns whether it says when the host launched its calls. */
    boolean knowsHost() {
        return !lead.isEmpty();
    }

    /** Returns how long before its start a call was launched. */
    long lead(int i) {
        return lead.get(i);
    }

    /** Returns the host's time from the previous launch to this one; empty if it may have waited for the device in between. */
    OptionalLong hostPace(int i) {
        return !pace.isEmpty() && pace.containsKey(i) ? OptionalLong.of(pace.get(i)) : OptionalLong.empty();
    }

    /** Returns the time that the rank was blocked in calls whose other end is not known. */
    long unexplained() {
        return unexplained;
    }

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

    /** Goes through the rank's calls in order of time, and writes the program. */
    private final class Recorder {
        private final Calls calls;
        private final int first;
        private final int last;
        private final Intervals blocked;
        private final Sweep blockedSweep;
        private final Sweep busySweep;
        private final Intervals hostBlocked;
        private int latestLaunched = -1;
        private long cursor;
        private int nextBlocked;
        private int started;
        private long unexplained;

        Recorder(RankTimeline timeline, long from, long to) {
            calls = timeline.calls();
            first = timeline.firstCall(from);
            last = timeline.firstCall(to);
            blocked = timeline.blocked(from, to);
            blockedSweep = new Sweep(blocked, from);
            busySweep = new Sweep(timeline.busy(), from);
            cursor = from;
            hostBlocked = timeline.hostBlocked();
        }

        void walk(int rank, List<Step> windows, ReplayRows rows) {
            int[] byEnd = Order.by(last - first, i -> calls.end(first + i));
            int launched = first;
            int ended = 0;
            for (Step window : windows) {
                cursor = Math.max(cursor, window.start());
                started = 0;
                while (true) {
                    int ending = ended < byEnd.length ? first + byEnd[ended] : last;
                    boolean endIsOpen = ending < launched;
                    if (launched < last
                            && calls.start(launched) < window.end()
                            && (!endIsOpen || calls.start(launched) < calls.end(ending))) {
                        int call = launched++;
                        launch(call, rows.rowOf(rank, call), rows.roleOf(rank, call));
                    } else if (endIsOpen && calls.end(ending) <= window.end()) {
                        ended++;
                        await(calls.end(ending), rows.rowOf(rank, ending), rows.roleOf(rank, ending));
                    } else {
                        break;
                    }
                }
                add(Action.NEXT_STEP, 0, window.end());
            }
        }

        /** Where no waiting of the host was recorded, its pace may be the device's, and says nothing. */
        private void noteLaunch(int call) {
            if (hostBlocked.size() > 0) {
                long launch = calls.launch(call);
                lead.put(size(), calls.start(call) - launch);
                long before = latestLaunched < 0 ? launch : calls.launch(latestLaunched);
                if (latestLaunched >= 0
                        && calls.start(call) - launch > Thresholds.BACK_TO_BACK_CALLS
                        && hostBlocked.lengthWithin(Math.min(before, launch), Math.max(before, launch)) == 0) {
                    pace.put(size(), launch - before);
                }
                latestLaunched = call;
            }
        }

        private void launch(int call, int row, CallRole role) {
            boolean awaited = row >= 0 && role != CallRole.QUEUED;
            if (awaited) {
                noteLaunch(call);
            }
            add(awaited ? Action.LAUNCH : Action.PAUSE, awaited ? row : 0, calls.start(call));
            started++;
        }

        /** Communication that ended while the rank computed held nothing up, and costs nothing. */
        private void await(long end, int row, CallRole role) {
            while (nextBlocked + 1 < blocked.size() && blocked.start(nextBlocked + 1) < end) {
                nextBlocked++;
            }
            if (blocked.size() == 0
                    || end <= blocked.start(nextBlocked)
                    || end - blocked.end(nextBlocked)
                            > Thresholds.LATE_END * (blocked.end(nextBlocked) - blocked.start(nextBlocked))) {
                return;
            }
            if (row >= 0 && role != CallRole.INDEPENDENT) {
                add(Action.WAIT, row, end);
            } else {
                long pause = blocked.lengthWithin(cursor, end);
                unexplained += row < 0 ? pause : 0;
                add(Action.PAUSE, pause, end);
            }
        }

        private void add(Action action, long value, long time) {
            long until = Math.max(cursor, time);
            actions[size] = action;
            operand[size] = value;
            block[size] = started;
            own[size] = until - cursor - blockedSweep.lengthWithin(cursor, until);
            busy[size++] = busySweep.lengthWithin(cursor, until);
            cursor = until;
        }
    }
}
