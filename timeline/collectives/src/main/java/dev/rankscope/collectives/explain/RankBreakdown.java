package dev.rankscope.collectives.explain;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.collectives.RankTime;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.GroupComparison;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.core.Chart;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Topology;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Each rank's mean step, split into compute, transfer, waiting and idle time. */
final class RankBreakdown {
    private final Evidence evidence;

    /** How long each rank waits per step for absent ones, which its shortest calls would count as transfer. */
    private final double[] forAbsent;

    private final ImmutableSortedMap<Integer, RankTime> byRank;

    RankBreakdown(Evidence evidence) {
        this.evidence = evidence;
        forAbsent = new double[evidence.job().size()];
        for (GroupComparison group : evidence.groups()) {
            double extra = group.absentees().isEmpty() ? 0 : Samples.mean(group.extra());
            group.group().callers().forEach(rank -> forAbsent[rank] += extra > 0 ? extra : 0);
        }
        byRank = evidence.peers().stream()
                .flatMap(group -> IntStream.range(0, group.size()).mapToObj(peer -> timeOf(group, peer)))
                .flatMap(Optional::stream)
                .collect(ImmutableSortedMap.toImmutableSortedMap(
                        Comparator.naturalOrder(), RankTime::rank, time -> time));
    }

    /** Returns the ranks that have a complete step. */
    ImmutableSortedMap<Integer, RankTime> byRank() {
        return byRank;
    }

    private Optional<RankTime> timeOf(PeerGroup group, int peer) {
        StepTimes times = group.times();
        int rank = group.rank(peer);
        RankData data = times.job().rank(rank);
        double own = times.mean(Measure.OWN, rank);
        double compute = times.hasCompute() ? times.mean(Measure.BUSY, rank) : Double.NaN;
        double blocked = times.mean(Measure.LENGTH, rank) - own;
        double waitShare =
                (times.mean(Measure.WAITING, rank) + forAbsent[rank]) / Math.max(1, times.mean(Measure.IN_CALLS, rank));
        return duration(own)
                .map(ownTime -> new RankTime(
                        data.rank(),
                        data.origin().host(),
                        group.stage() == Topology.NO_STAGE ? OptionalInt.empty() : OptionalInt.of(group.stage()),
                        ownTime,
                        duration(group.size() > 1 ? group.own().usual(peer) : Double.NaN),
                        duration(compute),
                        duration(own - compute),
                        duration(blocked * (1 - waitShare)).orElseThrow(),
                        duration(blocked * waitShare).orElseThrow()));
    }

    static Optional<Duration> duration(double nanos) {
        return Double.isNaN(nanos) ? Optional.empty() : Optional.of(Duration.ofNanos(Math.round(nanos)));
    }

    /** The table is computed when it is read, so its cells must not hold on to the job. */
    private record Row(int rank, String host, int stage, Optional<RankTime> time) {
        @Nullable
        Long nanos(Function<RankTime, Optional<Duration>> part) {
            return time.flatMap(part).map(Duration::toNanos).orElse(null);
        }
    }

    void addTo(Result.Builder result) {
        AlignedJob job = evidence.job();
        List<Row> rows = IntStream.range(0, job.size())
                .mapToObj(at -> new Row(
                        job.rank(at).rank(),
                        job.rank(at).origin().host().orElse(""),
                        job.topology().stage(at),
                        Optional.ofNullable(byRank.get(job.rank(at).rank()))))
                .toList();
        Function<RankTime, Optional<Duration>> own = time -> Optional.of(time.own());
        Function<RankTime, Optional<Duration>> transfer = time -> Optional.of(time.transfer());
        Function<RankTime, Optional<Duration>> waiting = time -> Optional.of(time.waiting());
        result.section(
                        "Where each rank's step goes",
                        "A slow rank has more own time than its peers and hardly waits, while they wait for it. Communication that compute hides is not counted.",
                        EnumSet.range(FindingKind.SLOW_RANK, FindingKind.REGRESSION)
                                .toArray(FindingKind[]::new))
                .table(Table.of("rank_breakdown", "The mean step of each rank", rows)
                        .column(Heading.RANK, Row::rank)
                        .column(DiagnosisHeadings.HOST, Row::host)
                        .column(Heading.STAGE, row -> row.stage == Topology.NO_STAGE ? null : row.stage)
                        .column(DiagnosisHeadings.OWN, row -> row.nanos(own))
                        .column(DiagnosisHeadings.EXCESS, row -> row.nanos(RankTime::excess))
                        .column(DiagnosisHeadings.COMPUTE, row -> row.nanos(RankTime::compute))
                        .column(DiagnosisHeadings.IDLE, row -> row.nanos(RankTime::idle))
                        .column(DiagnosisHeadings.TRANSFER, row -> row.nanos(transfer))
                        .column(DiagnosisHeadings.WAIT, row -> row.nanos(waiting))
                        .largestFirst("excessNs")
                        .build());
        if (!byRank.isEmpty()) {
            result.chart(new Chart.RankBars(
                    new Chart.Labels("The mean step, by rank", "", "rank", "time per step"),
                    Unit.NANOSECONDS,
                    rows.stream().map(Row::rank).collect(toImmutableList()),
                    evidence.times().hasCompute()
                            ? ImmutableList.of(
                                    series("compute", rows, RankTime::compute),
                                    series("idle", rows, RankTime::idle),
                                    series("transfer", rows, transfer),
                                    series("wait", rows, waiting))
                            : ImmutableList.of(
                                    series("own time", rows, own),
                                    series("transfer", rows, transfer),
                                    series("wait", rows, waiting))));
        }
    }

    private static Chart.Series series(String name, List<Row> rows, Function<RankTime, Optional<Duration>> part) {
        return new Chart.Series(
                name,
                ImmutableDoubleArray.copyOf(rows.stream()
                        .mapToDouble(row -> row.time
                                .flatMap(part)
                                .map(time -> (double) time.toNanos())
                                .orElse(Double.NaN))));
    }
}
