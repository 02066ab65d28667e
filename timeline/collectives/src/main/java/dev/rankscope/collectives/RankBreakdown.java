package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.Origin;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Each rank's mean step, split into compute, transfer, waiting and idle time. */
final class RankBreakdown {
    private record Row(
            int rank,
            String host,
            int stage,
            double own,
            double compute,
            double transfer,
            double waiting,
            double excess) {}

    private RankBreakdown() {}

    static void addTo(Result.Builder result, Ledger ledger, List<PeerGroup> groups) {
        List<Row> rows = groups.stream()
                .flatMap(group -> IntStream.range(0, group.size()).mapToObj(peer -> row(ledger, group, peer)))
                .sorted(Comparator.comparingInt(Row::rank))
                .toList();
        result.table(Table.of("rank_breakdown", "The mean step of each rank", rows)
                .column("rankId", Row::rank)
                .column("host", Row::host)
                .column("stage", row -> row.stage < 0 ? null : row.stage)
                .duration("ownNs", row -> whole(row.own))
                .duration("excessNs", row -> whole(row.excess))
                .duration("computeNs", row -> whole(row.compute))
                .duration("idleNs", row -> whole(row.own - row.compute))
                .duration("transferNs", row -> whole(row.transfer))
                .duration("waitNs", row -> whole(row.waiting))
                .build());
        if (rows.stream().anyMatch(row -> !Double.isNaN(row.own))) {
            Map<String, ToDoubleFunction<Row>> parts = new LinkedHashMap<>();
            parts.put(ledger.hasCompute ? "compute" : "own time", ledger.hasCompute ? Row::compute : Row::own);
            parts.put("transfer", Row::transfer);
            parts.put("wait", Row::waiting);
            if (ledger.hasCompute) {
                parts.put("idle", row -> row.own - row.compute);
            }
            result.chart(new Chart.Bars(
                    new Chart.Labels(
                            "Where each rank's step goes",
                            "A culprit has more of its own time than its peers and little waiting. Communication that compute hides is not counted.",
                            "rank",
                            "ms per step"),
                    rows.stream().map(row -> Integer.toString(row.rank)).collect(toImmutableList()),
                    parts.entrySet().stream()
                            .map(part -> new Chart.Series(
                                    part.getKey(),
                                    ImmutableDoubleArray.copyOf(rows.stream()
                                            .mapToDouble(part.getValue())
                                            .map(nanos -> nanos / 1e6))))
                            .collect(toImmutableList())));
        }
    }

    private static Row row(Ledger ledger, PeerGroup group, int peer) {
        int rank = group.rank(peer);
        Origin origin = ledger.matching.ranks.get(rank).origin();
        double own = Stats.mean(ledger.own[rank]);
        double blocked = Stats.mean(ledger.length[rank]) - own;
        double waitShare = Stats.mean(ledger.waiting[rank]) / Math.max(1, Stats.mean(ledger.inCalls[rank]));
        return new Row(
                origin.rank(),
                origin.hostName(),
                group.peers.stage(),
                own,
                ledger.hasCompute ? Stats.mean(ledger.busy[rank]) : Double.NaN,
                blocked * (1 - waitShare),
                blocked * waitShare,
                group.size() > 1 ? group.own.usual[peer] : Double.NaN);
    }

    private static @Nullable Long whole(double nanos) {
        return Double.isNaN(nanos) ? null : Math.round(nanos);
    }
}
