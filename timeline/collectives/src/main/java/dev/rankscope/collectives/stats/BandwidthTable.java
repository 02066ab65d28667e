package dev.rankscope.collectives.stats;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.rankscope.collectives.Bandwidth;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.StepRange;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Algorithm and bus bandwidth by type, group and size. Small messages measure latency, so sizes are never mixed. */
public final class BandwidthTable {
    private BandwidthTable() {}

    /** Calls of one type in one group, of up to {@code size} bytes and more than half of that. */
    private record Key(String type, Communicator group, long size) {}

    private static final class Sum {
        long calls;
        double bytes;
        double busBytes;
        double nanos;

        Sum add(Sum other) {
            calls += other.calls;
            bytes += other.bytes;
            busBytes += other.busBytes;
            nanos += other.nanos;
            return this;
        }
    }

    public static ImmutableList<Bandwidth.Row> rows(Workers workers, AlignedJob job, CallFilter filter) {
        Map<Key, Sum> all = new HashMap<>();
        workers.map(job.size(), rank -> ofRank(job, rank, filter))
                .forEach(sums -> sums.forEach((key, sum) -> all.merge(key, sum, Sum::add)));
        return all.entrySet().stream()
                .filter(entry -> entry.getValue().nanos > 0)
                .map(entry -> {
                    Key key = entry.getKey();
                    Sum sum = entry.getValue();
                    int members = MessageSizes.members(job, key.group);
                    return new Bandwidth.Row(
                            key.type,
                            key.group.name(),
                            members,
                            key.size,
                            sum.calls,
                            1e9 * sum.bytes / sum.nanos,
                            1e9 * sum.busBytes / sum.nanos,
                            key.group.callers().size() < members);
                })
                .sorted(Comparator.comparing(Bandwidth.Row::type)
                        .thenComparing(Bandwidth.Row::group)
                        .thenComparingLong(Bandwidth.Row::upToBytes))
                .collect(toImmutableList());
    }

    private static Map<Key, Sum> ofRank(AlignedJob job, int rank, CallFilter filter) {
        Calls calls = job.rank(rank).calls();
        MessageSizes messages = new MessageSizes(job, rank);
        boolean allSteps = filter.steps().equals(StepRange.ALL);
        // By kind and by the bits of the size.
        @Nullable Sum[][] sums = new Sum[calls.kinds().size()][Long.SIZE];
        for (int call = 0; call < (filter.hasRank(job.rank(rank).rank()) ? calls.size() : 0); call++) {
            long bytes = messages.bytes(call);
            long transfer = messages.transfer(call);
            if (bytes > 0
                    && transfer >= 0
                    && (allSteps || filter.steps().contains(job.steps().ofCall(rank, call)))) {
                int bits = Math.min(Long.SIZE - 2, LongMath.log2(bytes, RoundingMode.CEILING));
                Sum sum = sums[calls.kindIndex(call)][bits];
                if (sum == null) {
                    sum = new Sum();
                    sums[calls.kindIndex(call)][bits] = sum;
                }
                sum.calls++;
                sum.bytes += (double) bytes;
                sum.busBytes += messages.busFactor(call) * bytes;
                sum.nanos += (double) transfer;
            }
        }
        Map<Key, Sum> byKey = new HashMap<>();
        for (int kind = 0; kind < sums.length; kind++) {
            for (int bits = 0; bits < Long.SIZE; bits++) {
                Sum sum = sums[kind][bits];
                if (sum != null
                        && filter.has(
                                job.groupOfKind(rank, kind),
                                calls.kinds().get(kind).type())) {
                    byKey.merge(
                            new Key(calls.kinds().get(kind).type(), job.groupOfKind(rank, kind), 1L << bits),
                            sum,
                            Sum::add);
                }
            }
        }
        return byKey;
    }

    public static Table of(List<Bandwidth.Row> rows) {
        return Table.of("bandwidth", "Bandwidth by type, group and message size", rows)
                .column(CallHeadings.TYPE, Bandwidth.Row::type)
                .column(CallHeadings.GROUP, Bandwidth.Row::group)
                .column(CallHeadings.MEMBERS, Bandwidth.Row::members)
                .column(CallHeadings.SIZE, Bandwidth.Row::upToBytes)
                .column(CallHeadings.CALLS, Bandwidth.Row::calls)
                .column(CallHeadings.BANDWIDTH, row -> row.bytesPerSecond() / 1e9)
                .column(CallHeadings.BUS_BANDWIDTH, row -> row.busBytesPerSecond() / 1e9)
                .column(CallHeadings.BOUND, row -> row.isLowerBound() ? "at least" : "")
                .build();
    }

    public static String summary(List<Bandwidth.Row> rows) {
        return rows.stream()
                .max(Comparator.comparingDouble(row -> row.calls() * (double) row.upToBytes()))
                .map(most -> "The most traffic is " + most.type() + " in group " + most.group() + ", at "
                        + (most.isLowerBound() ? "no less than " : "") + Text.number(most.busBytesPerSecond() / 1e9)
                        + " GB/s on the bus. This covers the "
                        + Text.count(
                                rows.stream().mapToLong(Bandwidth.Row::calls).sum(), "call")
                        + " of known size and group.")
                .orElse("No call has a known size and a group of several members. In PyTorch, record shapes.");
    }
}
