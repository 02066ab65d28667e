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

    /** How many calls there are, and how long they took. */
    long count;

    long time;
    private final long[] durations;
    private int filled;
    private long transfer;
    private long bytes = -1;
    private double timedBytes;
    private double busBytes;
    private long timedTransfer;

    private CallTotals(int rank, int step, List<String> groupAndType, int count) {
        this.rank = rank;
        this.step = step;
        group = groupAndType.get(0);
        type = groupAndType.get(1);
        durations = new long[count];
    }

    /** Returns the totals of the rank at a position, in order of time. */
    static List<CallTotals> of(AlignedJob job, int rank, CallFilter filter, BandwidthTable.OfRank bandwidth) {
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
        MessageSizes messages = new MessageSizes(job, rank);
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
                        open[key].add(calls.duration(call), job.collectiveTransferOf(rank, call));
                        open[key].addMessage(messages, calls.kindIndex(call), call, bandwidth);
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

    private void add(long duration, long shortest) {
        durations[filled++] = duration;
        count++;
        time += duration;
        if (shortest >= 0) {
            matched++;
            waiting += duration - shortest;
            transfer += shortest;
        }
    }

    private void addMessage(MessageSizes messages, int kind, int call, BandwidthTable.OfRank bandwidth) {
        long size = messages.bytes(kind, call);
        long took = messages.transfer(kind, call);
        double busFactor = messages.busFactor(kind);
        bandwidth.add(kind, size, took, busFactor);
        addBytes(size);
        if (size >= 0 && took >= 0) {
            timedBytes += (double) size;
            busBytes += busFactor * size;
            timedTransfer += took;
        }
    }

    private void addBytes(long size) {
        if (size >= 0) {
            bytes = bytes < 0 ? size : LongMath.saturatedAdd(bytes, size);
        }
    }

    /** Returns the sums of some parts, under the first one's rank, group and type, and without their durations. */
    static CallTotals merged(List<CallTotals> parts) {
        CallTotals all = new CallTotals(parts.get(0).rank, -1, List.of(parts.get(0).group, parts.get(0).type), 0);
        for (CallTotals part : parts) {
            all.count += part.count;
            all.time += part.time;
            all.matched += part.matched;
            all.waiting += part.waiting;
            all.transfer += part.transfer;
            all.addBytes(part.bytes);
            all.timedBytes += part.timedBytes;
            all.busBytes += part.busBytes;
            all.timedTransfer += part.timedTransfer;
        }
        return all;
    }

    OptionalDouble bytesPerSecond() {
        return timedTransfer > 0 ? OptionalDouble.of(1e9 * timedBytes / timedTransfer) : OptionalDouble.empty();
    }

    OptionalDouble busBytesPerSecond() {
        return timedTransfer > 0 ? OptionalDouble.of(1e9 * busBytes / timedTransfer) : OptionalDouble.empty();
    }

    /** Returns the statistics of some parts together. */
    static CallStats sum(List<CallTotals> parts) {
        CallTotals all = merged(parts);
        return new CallStats(
                Summary.pooled(parts.stream().map(part -> part.durations).toList()),
                all.matched,
                Duration.ofNanos(all.waiting),
                Duration.ofNanos(all.transfer),
                all.bytes < 0 ? OptionalLong.empty() : OptionalLong.of(all.bytes),
                all.bytesPerSecond(),
                all.busBytesPerSecond());
    }
}
