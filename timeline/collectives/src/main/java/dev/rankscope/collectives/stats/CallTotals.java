package dev.rankscope.collectives.stats;

import com.google.common.math.LongMath;
import dev.rankscope.collectives.CallStats;
import dev.rankscope.core.Summary;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Calls of one rank, step, group and type. Every table of statistics is a sum of these, so calls are visited once. */
final class CallTotals {
    final int rank;
    final int step;
    final String group;
    final String type;

    /** How many of the calls are matched collectives, and how long those waited. */
    long matched;

    long waiting;

    private final long[] durations;
    private int filled;
    private long transfer;
    private long bytes = -1;
    private double timedBytes;
    private long timedTransfer;

    private CallTotals(int rank, int step, List<String> groupAndType, int count) {
        this.rank = rank;
        this.step = step;
        group = groupAndType.get(0);
        type = groupAndType.get(1);
        durations = new long[count];
    }

    /** Returns the totals of the rank at a position, in order of time. */
    static List<CallTotals> of(AlignedJob job, int rank, CallFilter filter) {
        RankData data = job.rank(rank);
        Calls calls = data.calls();
        Ids<List<String>> keys = new Ids<>();
        int[] keyOfKind = new int[calls.kinds().size()];

        for (int i = 0; i < keyOfKind.length; i++) {
            CallKind kind = calls.kinds().get(i);
            Communicator group = job.groupOfKind(rank, i);
            keyOfKind[i] = filter.hasRank(data.rank()) && filter.has(group, kind.type())
                    ? keys.of(List.of(group.name(), kind.type()))
                    : -1;
        }
        List<CallTotals> all = new ArrayList<>();
        CallTotals[] open = new CallTotals[keys.size()];
        int[] unplaced = new int[keys.size()];
        for (int from = 0, to; from < calls.size(); from = to) {
            to = calls.endOfStep(from);
            int step = job.steps().ofCall(rank, from);
            if (filter.steps().contains(step)) {
                // Counting first lets the durations go into arrays of the right size.
                count(calls, from, to, keyOfKind, unplaced);
                for (int call = from; call < to; call++) {
                    int key = keyOfKind[calls.kindIndex(call)];
                    if (key >= 0) {
                        if (unplaced[key] > 0) {
                            open[key] = new CallTotals(data.rank(), step, keys.get(key), unplaced[key]);
                            unplaced[key] = 0;
                            all.add(open[key]);
                        }
                        open[key].add(
                                calls.duration(call),
                                job.collectiveTransferOf(rank, call),
                                calls.hasBytes(call) ? calls.bytes(call) : -1);
                    }
                }
            }
        }
        return all;
    }

    private static void count(Calls calls, int from, int to, int[] keyOfKind, int[] counts) {
        for (int call = from; call < to; call++) {
            int key = keyOfKind[calls.kindIndex(call)];
            if (key >= 0) {
                counts[key]++;
            }
        }
    }

    private void add(long duration, long shortest, long size) {
        durations[filled++] = duration;
        addBytes(size);
        if (shortest >= 0) {
            matched++;
            waiting += duration - shortest;
            transfer += shortest;
            if (size >= 0) {
                timedBytes += (double) size;
                timedTransfer += shortest;
            }
        }
    }

    private void addBytes(long size) {
        if (size >= 0) {
            bytes = bytes < 0 ? size : LongMath.saturatedAdd(bytes, size);
        }
    }

    /** Returns the statistics of at least part's calls together. */
    static CallStats sum(List<CallTotals> parts) {
        CallTotals all = new CallTotals(-1, -1, List.of("", ""), 0);
        for (CallTotals part : parts) {
            all.matched += part.matched;
            all.waiting += part.waiting;
            all.transfer += part.transfer;
            all.addBytes(part.bytes);
            all.timedBytes += part.timedBytes;
            all.timedTransfer += part.timedTransfer;
        }
        return new CallStats(
                Summary.pooled(parts.stream().map(part -> part.durations).toList()),
                all.matched,
                Duration.ofNanos(all.waiting),
                Duration.ofNanos(all.transfer),
                all.bytes < 0 ? OptionalLong.empty() : OptionalLong.of(all.bytes),
                all.timedTransfer > 0
                        ? OptionalDouble.of(1e9 * all.timedBytes / all.timedTransfer)
                        : OptionalDouble.empty());
    }
}
