package dev.rankscope.collectives;

import com.google.common.math.LongMath;
import dev.rankscope.core.Summary;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Ids;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Calls of one rank, step, group and type. Every table of statistics is a sum of these, so calls are visited once. */
final class Tally {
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

    private Tally(int rank, int step, List<String> groupAndType, int count) {
        this.rank = rank;
        this.step = step;
        group = groupAndType.get(0);
        type = groupAndType.get(1);
        durations = new long[count];
    }

    /** Returns the tallies of the rank at a position, in order of time. */
    static List<Tally> of(Matching matching, int rank, Scope scope) {
        RankData data = matching.ranks.get(rank);
        Calls calls = data.calls();
        Ids<List<String>> keys = new Ids<>();
        int[] keyOfKind = new int[calls.kinds().size()];
        long[] sizes = new long[keyOfKind.length];
        for (int i = 0; i < keyOfKind.length; i++) {
            CallKind kind = calls.kinds().get(i);
            Communicator group = matching.groups[rank][i];
            keyOfKind[i] = scope.hasRank(data.rank()) && scope.has(group, kind)
                    ? keys.of(List.of(group.name, kind.type()))
                    : -1;
            sizes[i] = kind.bytes();
        }
        List<Tally> all = new ArrayList<>();
        Tally[] open = new Tally[keys.size()];
        int[] unplaced = new int[keys.size()];
        for (int from = 0, to; from < calls.size(); from = to) {
            to = Track.endOfStep(calls, from);
            int step = Track.stepOf(data, from);
            if (scope.hasStep(step)) {
                // Counting first lets the durations go into arrays of the right size.
                count(calls, from, to, keyOfKind, unplaced);
                for (int call = from; call < to; call++) {
                    int kind = calls.kindIndex(call);
                    int key = keyOfKind[kind];
                    if (key >= 0) {
                        if (unplaced[key] > 0) {
                            open[key] = new Tally(data.rank(), step, keys.get(key), unplaced[key]);
                            unplaced[key] = 0;
                            all.add(open[key]);
                        }
                        open[key].add(calls.duration(call), matching.waitOf(rank, call), sizes[kind]);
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

    private void add(long duration, long wait, long size) {
        durations[filled++] = duration;
        addBytes(size);
        if (wait >= 0) {
            matched++;
            waiting += wait;
            transfer += duration - wait;
            if (size >= 0) {
                timedBytes += (double) size;
                timedTransfer += duration - wait;
            }
        }
    }

    private void addBytes(long size) {
        if (size >= 0) {
            bytes = bytes < 0 ? size : LongMath.saturatedAdd(bytes, size);
        }
    }

    /** Returns the statistics of at least one tally's calls together. */
    static CallStats sum(List<Tally> parts) {
        Tally all = new Tally(-1, -1, List.of("", ""), 0);
        for (Tally part : parts) {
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
