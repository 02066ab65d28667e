package dev.rankscope.collectives.stats;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.rankscope.collectives.Bandwidth;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

        Sum copy() {
            return new Sum().add(this);
        }

        Sum add(Sum other) {
            calls += other.calls;
            bytes += other.bytes;
            busBytes += other.busBytes;
            nanos += other.nanos;
            return this;
        }
    }

    static ImmutableList<Bandwidth.Row> rows(AlignedJob job, List<OfRank> ranks) {
        Map<Key, Sum> all = new HashMap<>();
        ranks.forEach(rank -> rank.byKey.forEach((key, sum) -> all.merge(key, sum.copy(), Sum::add)));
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

    /** Sums the messages of one rank. */
    static final class OfRank {
        private final AlignedJob job;
        private final int rank;
        private final Map<Key, Sum> byKey = new HashMap<>();

        // For each kind of call, the latest size and its sum. Most kinds keep their size.
        private final long[] latestBytes;
        private final Sum[] latest;

        OfRank(AlignedJob job, int rank) {
            this.job = job;
            this.rank = rank;
            latest = new Sum[job.rank(rank).calls().kinds().size()];
            latestBytes = new long[latest.length];
        }

        void add(int kind, long bytes, long transfer, double busFactor) {
            if (bytes > 0 && transfer >= 0) {
                if (bytes != latestBytes[kind]) {
                    choose(kind, bytes);
                }
                Sum sum = latest[kind];
                sum.calls++;
                sum.bytes += (double) bytes;
                sum.busBytes += busFactor * bytes;
                sum.nanos += (double) transfer;
            }
        }

        private void choose(int kind, long bytes) {
            long size = 1L << Math.min(Long.SIZE - 2, LongMath.log2(bytes, RoundingMode.CEILING));
            latestBytes[kind] = bytes;
            latest[kind] = byKey.computeIfAbsent(
                    new Key(job.rank(rank).calls().kinds().get(kind).type(), job.groupOfKind(rank, kind), size),
                    unseen -> new Sum());
        }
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
