package dev.rankscope.collectives.whatif;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The collectives and transfers that lie within a run of steps on all their members. They are the rows of a replay. Immutable. */
final class ReplayRows {
    private final AlignedJob job;
    private final int[] firstCall;

    /** For each rank and call of the run: its row or -1, and its role. */
    private final int[][] rowOf;

    private final CallRole[][] roleOf;

    private final LongArrayList transfer = new LongArrayList();
    private final IntArrayList awaited = new IntArrayList();
    private final BitSet follows = new BitSet();
    private final Map<MatchedCalls, Span> spans = new HashMap<>();

    /** A set's rows {@code from} up to {@code to} are the replay's from {@code first} on. */
    private record Span(int first, int from, int to) {}

    /** Takes the range of each rank's calls that lie in the run. */
    ReplayRows(AlignedJob job, int[] firstCall, int[] endCall) {
        this.job = job;
        this.firstCall = firstCall;
        rowOf = new int[job.size()][];
        roleOf = new CallRole[job.size()][];
        for (int rank = 0; rank < job.size(); rank++) {
            rowOf[rank] = new int[endCall[rank] - firstCall[rank]];
            roleOf[rank] = new CallRole[rowOf[rank].length];
            Arrays.fill(rowOf[rank], -1);
            Arrays.fill(roleOf[rank], CallRole.ORDINARY);
        }
        for (MatchedCalls set : job.sets()) {
            int from = 0;
            int to = set.size();
            for (CallSequence member : set.members()) {
                from = Math.max(from, Order.floor(member.size(), member::call, firstCall[member.position()] - 1L) + 1);
                to = Math.min(to, Order.floor(member.size(), member::call, endCall[member.position()] - 1L) + 1);
            }
            if (from < to) {
                spans.put(set, new Span(transfer.size(), from, to));
                add(set, from, to);
            }
        }
    }

    private void add(MatchedCalls set, int from, int to) {
        CallSequence[] members = set.members().toArray(CallSequence[]::new);
        boolean loose = set.isPointToPoint() || set.type().equals("broadcast");
        for (int row = from; row < to; row++) {
            if (loose) {
                addLoose(members, row, set.shortest(row));
            } else {
                addSynchronous(
                        members,
                        row,
                        set.shortest(row),
                        row > from && members[0].start(row) >= members[0].end(row - 1));
            }
        }
    }

    /** {@code serial} says that the row could not start before the one before it had ended. */
    private void addSynchronous(CallSequence[] members, int row, long shortest, boolean serial) {
        int arrivals = serial ? 1 : 0;
        for (CallSequence member : members) {
            boolean queued = serial && member.start(row) - member.end(row - 1) < Thresholds.QUEUED_CALL;
            arrivals += queued ? 0 : 1;
            place(member, row, queued ? CallRole.QUEUED : CallRole.ORDINARY);
        }
        follows.set(transfer.size(), serial);
        awaited.add(arrivals);
        transfer.add(shortest);
    }

    /** The members need not end together, so the transfer is measured from the last arrival, on the common clock. */
    private void addLoose(CallSequence[] members, int row, long shortest) {
        long latest = Long.MIN_VALUE;
        for (CallSequence member : members) {
            latest = Math.max(latest, member.start(row) - job.clocks().offset(member.position()));
        }
        long afterLatest = Long.MAX_VALUE;
        for (CallSequence member : members) {
            long end = member.end(row) - job.clocks().offset(member.position());
            boolean independent = end + member.duration(row) / 2 < latest;
            afterLatest = independent ? afterLatest : Math.min(afterLatest, end - latest);
            place(member, row, independent ? CallRole.INDEPENDENT : CallRole.ORDINARY);
        }
        awaited.add(members.length);
        transfer.add(afterLatest == Long.MAX_VALUE ? shortest : Math.max(0, afterLatest));
    }

    private void place(CallSequence member, int row, CallRole role) {
        int call = member.call(row) - firstCall[member.position()];
        rowOf[member.position()][call] = transfer.size();
        roleOf[member.position()][call] = role;
    }

    /** Returns a call's row, or -1 if its other end is not known. */
    int rowOf(int rank, int call) {
        return rowOf[rank][call - firstCall[rank]];
    }

    CallRole roleOf(int rank, int call) {
        return roleOf[rank][call - firstCall[rank]];
    }

    /** Returns how many arrivals each row awaits. */
    int[] awaited() {
        return awaited.toArray();
    }

    /** Returns whether the end of the row before is one of a row's arrivals. */
    boolean follows(int row) {
        return follows.get(row);
    }

    /** Returns each row's transfer time. */
    long[] transfers(Intervention change) {
        long[] transfers = transfer.toArray();
        change.transfers().forEach((set, longest) -> {
            Span span = spans.getOrDefault(set, new Span(0, 0, 0));
            for (int row = span.from; row < span.to; row++) {
                int at = span.first + row - span.from;
                transfers[at] = Math.min(transfers[at], longest.applyAsLong(row));
            }
        });
        return transfers;
    }
}
