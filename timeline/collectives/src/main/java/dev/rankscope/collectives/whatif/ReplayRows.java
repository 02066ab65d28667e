package dev.rankscope.collectives.whatif;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The collectives and transfers that lie within a run of steps on all their members. They are the rows of a replay. Immutable. */
final class ReplayRows {
    private final AlignedJob job;
    private final int[] firstCall;

    /** For each rank and call of the run: its row or -1, and its role. */
    private final int[][] rowOf;

    private final CallRole[][] roleOf;

    private final LongArrayList transfer = new LongArrayList();
    private final IntArrayList awaited = new IntArrayList();
    /** For each row, its first successor among the edges; for each edge, the row that it leads to and the next edge. */
    private final int[] firstEdge;

    private final IntArrayList edgeTo = new IntArrayList();
    private final IntArrayList nextEdge = new IntArrayList();
    private final BitSet loose = new BitSet();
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
        firstEdge = new int[transfer.size()];
        Arrays.fill(firstEdge, -1);
        for (int rank = 0; rank < job.size(); rank++) {
            keepStreamOrder(rank);
        }
    }

    /** A collective cannot start before the one before it on its stream has ended. Without streams, each group counts as one. */
    private void keepStreamOrder(int rank) {
        Calls calls = job.rank(rank).calls();
        Ids<Object> streams = new Ids<>();
        int[] streamOfKind = IntStream.range(0, calls.kinds().size())
                .map(kind -> streams.of(
                        calls.kinds().get(kind).track().map(Object.class::cast).orElse(job.groupOfKind(rank, kind))))
                .toArray();
        int[] latest = new int[streams.size()];
        Arrays.fill(latest, -1);
        for (int i = 0; i < rowOf[rank].length; i++) {
            int row = rowOf[rank][i];
            int stream = streamOfKind[calls.kindIndex(firstCall[rank] + i)];
            int before = latest[stream];
            boolean synchronous = row >= 0 && !loose.get(row);
            latest[stream] = synchronous ? i : -1;
            long pause = before < 0 ? -1 : calls.start(firstCall[rank] + i) - calls.end(firstCall[rank] + before);
            if (synchronous && pause >= 0) {
                addEdge(rowOf[rank][before], row);
                if (pause < Thresholds.QUEUED_CALL) {
                    roleOf[rank][i] = CallRole.QUEUED;
                    awaited.buffer[row]--;
                }
            }
        }
    }

    private void addEdge(int from, int to) {
        // Members mostly agree on the order, so the latest edge is usually this one.
        if (firstEdge[from] < 0 || edgeTo.get(firstEdge[from]) != to) {
            nextEdge.add(firstEdge[from]);
            firstEdge[from] = edgeTo.size();
            edgeTo.add(to);
            awaited.buffer[to]++;
        }
    }

    private void add(MatchedCalls set, int from, int to) {
        CallSequence[] members = set.members().toArray(CallSequence[]::new);
        boolean apart = set.isPointToPoint() || set.type().equals("broadcast");
        for (int row = from; row < to; row++) {
            if (apart) {
                loose.set(transfer.size());
                addLoose(members, row, set.shortest(row));
            } else {
                for (CallSequence member : members) {
                    place(member, row, CallRole.ORDINARY);
                }
                awaited.add(members.length);
                transfer.add(set.shortest(row));
            }
        }
    }

    /** The members need not end together, so the transfer is measured from the last arrival, on the common clock. */
    private void addLoose(CallSequence[] members, int row, long shortest) {
        long latest = Long.MIN_VALUE;
        for (CallSequence member : members) {
            latest = Math.max(latest, job.clocks().align(member.position(), member.start(row)));
        }
        long afterLatest = Long.MAX_VALUE;
        for (CallSequence member : members) {
            long end = job.clocks().align(member.position(), member.end(row));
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

    /** Passes on the rows for which the end of a row is one of the arrivals. */
    void forEachSuccessor(int row, IntConsumer successor) {
        for (int edge = firstEdge[row]; edge >= 0; edge = nextEdge.get(edge)) {
            successor.accept(edgeTo.get(edge));
        }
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
