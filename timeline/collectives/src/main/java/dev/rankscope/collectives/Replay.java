package dev.rankscope.collectives;

import com.google.common.primitives.Longs;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.IntColumn;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Plays a run of consecutive steps again, with some own times and transfers changed. A collective ends at its latest
 * arrival plus its transfer, and a rank waits for it only where it really did.
 */
final class Replay {
    private static final long BACK_TO_BACK = 5_000;

    // How a call takes part in its collective.
    private static final int ORDINARY = 0;

    /** It started as the one before it ended, so it was ready earlier and only that one holds it up. */
    static final int QUEUED = 1;

    /** It ended before the last member came, as a buffered send or a broadcast's root can. */
    static final int INDEPENDENT = 2;

    /** The time that the steps really took. */
    final long measured;

    private final Ledger ledger;
    private final int firstStep;
    private final long[] begin;
    private final List<Script> scripts;

    /** For each row of the replay: its transfer, the arrivals that it awaits, and whether it follows the row before. */
    private final LongColumn transfer = new LongColumn();

    private final IntColumn awaited = new IntColumn();
    private final BitSet follows = new BitSet();

    /** For each set with rows in the replay: its first row here, its first row in the set, and their number. */
    private final Map<Matched, int[]> spans = new HashMap<>();

    Replay(AnalysisContext context, Ledger ledger, int firstStep, int endStep) {
        this.ledger = ledger;
        this.firstStep = firstStep;
        Clocks clocks = ledger.matching.clocks;
        List<List<Step>> windows = IntStream.range(0, ledger.ranks())
                .mapToObj(rank -> IntStream.range(firstStep, endStep)
                        .mapToObj(step -> ledger.timelines.get(rank).windows.get(ledger.window[rank][step]))
                        .toList())
                .toList();
        IntToLongFunction from = rank -> windows.get(rank).get(0).start();
        IntToLongFunction to =
                rank -> windows.get(rank).get(endStep - firstStep - 1).end();
        Map<Integer, Long> zero = new HashMap<>();
        IntStream.range(0, ledger.ranks())
                .forEach(rank -> zero.merge(clocks.root(rank), from.applyAsLong(rank) - clocks.ahead(rank), Math::max));
        begin = IntStream.range(0, ledger.ranks())
                .mapToLong(
                        rank -> from.applyAsLong(rank) - clocks.ahead(rank) - zero.getOrDefault(clocks.root(rank), 0L))
                .toArray();
        measured = IntStream.range(0, ledger.ranks())
                .mapToLong(rank -> begin[rank]
                        + windows.get(rank).stream()
                                .mapToLong(step -> step.end() - step.start())
                                .sum())
                .max()
                .orElse(0);

        int[] firstCall = IntStream.range(0, ledger.ranks())
                .map(rank -> ledger.timelines.get(rank).firstCall(from.applyAsLong(rank)))
                .toArray();
        int[][] parts = IntStream.range(0, ledger.ranks())
                .mapToObj(rank -> new int[ledger.timelines.get(rank).firstCall(to.applyAsLong(rank)) - firstCall[rank]])
                .toArray(int[][]::new);
        ledger.matching.sets.forEach(set -> addRows(set, firstCall, parts));

        scripts = context.workers()
                .map(
                        ledger.ranks(),
                        rank -> new Script(
                                ledger.timelines.get(rank),
                                windows.get(rank),
                                call -> (parts[rank][call - firstCall[rank]] >> 2) - 1,
                                call -> parts[rank][call - firstCall[rank]] & 3));
    }

    /** Takes in the rows that lie in the run on all their members. {@code parts} gets each call's row plus one, and its role. */
    private void addRows(Matched set, int[] firstCall, int[][] parts) {
        int from = 0;
        int to = set.size();
        for (Track member : set.members) {
            from = Math.max(
                    from, Order.floor(member.size(), row -> member.calls[row], firstCall[member.rank] - 1L) + 1);
            to = Math.min(
                    to,
                    Order.floor(
                                    member.size(),
                                    row -> member.calls[row],
                                    firstCall[member.rank] + parts[member.rank].length - 1L)
                            + 1);
        }
        if (from >= to) {
            return;
        }
        spans.put(set, new int[] {transfer.size(), from, to - from});
        Track[] members = set.members.toArray(Track[]::new);
        long[] ahead = Arrays.stream(members)
                .mapToLong(member -> ledger.matching.clocks.ahead(member.rank))
                .toArray();
        boolean loose = set.pointToPoint || set.kind(0).type().equals("broadcast");
        for (int row = from; row < to; row++) {
            long latest = Long.MIN_VALUE;
            for (int m = 0; loose && m < members.length; m++) {
                latest = Math.max(latest, members[m].start(row) - ahead[m]);
            }
            long shortest = ledger.matching.shortest[set.firstId + row];
            long afterLatest = Long.MAX_VALUE;
            boolean serial = row > from && !loose && members[0].start(row) >= members[0].end(row - 1);
            int arrivals = serial ? 1 : 0;
            for (int m = 0; m < members.length; m++) {
                Track member = members[m];
                int role = loose && member.end(row) - ahead[m] + member.duration(row) / 2 < latest
                        ? INDEPENDENT
                        : serial && member.start(row) - member.end(row - 1) < BACK_TO_BACK ? QUEUED : ORDINARY;
                afterLatest = loose && role == ORDINARY
                        ? Math.min(afterLatest, member.end(row) - ahead[m] - latest)
                        : afterLatest;
                arrivals += role == QUEUED ? 0 : 1;
                parts[member.rank][member.calls[row] - firstCall[member.rank]] = (transfer.size() + 1) << 2 | role;
            }
            follows.set(transfer.size(), serial);
            awaited.add(arrivals);
            transfer.add(afterLatest == Long.MAX_VALUE ? shortest : Math.max(0, afterLatest));
        }
    }

    /** Returns the longest that any rank was blocked in calls whose other end is unknown. */
    long unexplained() {
        return scripts.stream().mapToLong(script -> script.unexplained).max().orElse(0);
    }

    /** Returns how long the steps take with a fix, or NaN if the ranks end up waiting for each other. */
    double time(Fix fix) {
        return new Run(fix).finish();
    }

    private final class Run {
        private final Fix fix;
        private final long[] transfers = transfer.toArray();
        private final int[] pending = awaited.toArray();

        /** The latest arrival so far; once none is pending, the end. */
        private final long[] time = new long[pending.length];

        private final int[] firstWaiter = new int[pending.length];
        private final int[] nextWaiter = new int[begin.length];
        private final long[] now = begin.clone();
        private final int[] position = new int[begin.length];
        private final int[] step = new int[begin.length];
        private final int[] pause = new int[begin.length];
        private final int[] ready = IntStream.range(0, begin.length).toArray();
        private int readyCount = begin.length;

        Run(Fix fix) {
            this.fix = fix;
            Arrays.fill(time, Long.MIN_VALUE);
            Arrays.fill(firstWaiter, -1);
            fix.transfers.forEach((set, limit) -> {
                int[] span = spans.getOrDefault(set, new int[3]);
                for (int i = 0; i < span[2]; i++) {
                    transfers[span[0] + i] = Math.min(transfers[span[0] + i], limit.applyAsLong(span[1] + i));
                }
            });
        }

        double finish() {
            int finished = 0;
            while (readyCount > 0) {
                finished += advance(ready[--readyCount]) ? 1 : 0;
            }
            return finished == begin.length ? (double) Longs.max(now) : Double.NaN;
        }

        /** Runs a rank until it has to wait, and returns whether it reached its end. */
        private boolean advance(int rank) {
            Script script = scripts.get(rank);
            double[][] factors = fix.factors.isEmpty() ? null : fix.factors.get(rank);
            Map<Integer, double[]> blocks = fix.blocks.isEmpty() ? null : fix.blocks.get(rank);
            for (int i = position[rank]; i < script.events.size(); i++) {
                int kind = script.events.get(i) & 3;
                int row = script.events.get(i) >> 2;
                if (kind == Script.WAIT && pending[row] > 0) {
                    position[rank] = i;
                    nextWaiter[rank] = firstWaiter[row];
                    firstWaiter[row] = rank;
                    return false;
                }
                int at = firstStep + step[rank];
                long own = factors == null
                        ? script.own.get(i)
                        : (long) (script.busy.get(i) * factors[0][at]
                                + (script.own.get(i) - script.busy.get(i)) * factors[1][at]);
                double[] byBlock = blocks == null ? null : blocks.get(at);
                now[rank] += byBlock == null
                        ? own
                        : (long) (own * byBlock[Math.min(byBlock.length - 1, script.block.get(i))]);
                switch (kind) {
                    case Script.LAUNCH -> arrive(row, now[rank]);
                    case Script.WAIT -> now[rank] = Math.max(now[rank], time[row]);
                    case Script.PAUSE -> now[rank] += script.pauses.get(pause[rank]++);
                    default -> step[rank]++;
                }
            }
            return true;
        }

        private void arrive(int first, long moment) {
            long arrival = moment;
            for (int row = first; row == first || follows.get(row); row++) {
                time[row] = Math.max(time[row], arrival);
                if (--pending[row] > 0) {
                    return;
                }
                time[row] += transfers[row];
                arrival = time[row];
                for (int rank = firstWaiter[row]; rank >= 0; rank = nextWaiter[rank]) {
                    ready[readyCount++] = rank;
                }
            }
        }
    }
}
