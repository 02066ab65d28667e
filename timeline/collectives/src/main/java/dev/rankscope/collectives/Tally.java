package dev.rankscope.collectives;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.math.LongMath;
import dev.rankscope.core.Summary;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Workers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Gathers the calls that share a key. */
final class Tally {
    /** Gives the key of each call from the keys of a rank's kinds or steps. */
    record Keys<K>(List<K> values, IntUnaryOperator positionOf) {}

    private long[] durations = new long[0];
    private int count;
    private int filled;
    private long matched;
    private long waiting;
    private long transfer;
    private long bytes = -1;
    private double timedBytes;
    private long timedTransfer;

    /** Returns the statistics of each key. {@code keysOf} takes a rank's position. */
    static <K extends Comparable<K>> ImmutableSortedMap<K, CallStats> by(
            Matching matching, Scope scope, IntFunction<Keys<K>> keysOf) {
        Map<K, Tally> tallies = new HashMap<>();
        // Counting first lets each key's durations go into an array of the right size.
        for (boolean counting : new boolean[] {true, false}) {
            for (int rank = 0; rank < matching.ranks.size(); rank++) {
                Workers.checkInterrupted();
                Keys<K> keys = keysOf.apply(rank);
                Tally[] targets = keys.values.stream()
                        .map(key -> tallies.computeIfAbsent(key, unseen -> new Tally()))
                        .toArray(Tally[]::new);
                visit(matching, rank, scope.callsOf(matching, rank), targets, keys.positionOf, counting);
            }
            tallies.values().forEach(tally -> tally.durations = counting ? new long[tally.count] : tally.durations);
        }
        ImmutableSortedMap.Builder<K, CallStats> stats = ImmutableSortedMap.naturalOrder();
        tallies.forEach((key, tally) -> {
            if (tally.count > 0) {
                stats.put(key, tally.stats());
            }
        });
        return stats.buildOrThrow();
    }

    private static void visit(
            Matching matching,
            int rank,
            IntPredicate chosen,
            Tally[] targets,
            IntUnaryOperator positionOf,
            boolean counting) {
        Calls calls = matching.ranks.get(rank).calls();
        for (int call = 0; call < calls.size(); call++) {
            if (chosen.test(call)) {
                Tally tally = targets[positionOf.applyAsInt(call)];
                if (counting) {
                    tally.count++;
                } else {
                    tally.add(
                            calls.duration(call),
                            matching.waitOf(rank, call),
                            calls.kind(call).bytes());
                }
            }
        }
    }

    private void add(long duration, long wait, long size) {
        durations[filled++] = duration;
        if (size >= 0) {
            bytes = LongMath.saturatedAdd(Math.max(0, bytes), size);
        }
        if (wait >= 0) {
            matched++;
            waiting += wait;
            transfer += duration - wait;
            timedBytes += (double) Math.max(0, size);
            timedTransfer += size >= 0 ? duration - wait : 0;
        }
    }

    private CallStats stats() {
        Summary summary = Summary.of(durations);
        durations = new long[0];
        return new CallStats(
                summary,
                matched,
                Duration.ofNanos(waiting),
                Duration.ofNanos(transfer),
                bytes < 0 ? OptionalLong.empty() : OptionalLong.of(bytes),
                timedTransfer > 0 ? OptionalDouble.of(1e9 * timedBytes / timedTransfer) : OptionalDouble.empty());
    }
}
