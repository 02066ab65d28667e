package dev.rankscope.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Profile;
import dev.rankscope.core.Summary;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Launch;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommStatsTest {
    /** One all-reduce of 1,000 bytes in each of two steps, with the given durations in microseconds. */
    private static Profile job(long... micros) {
        Profile.Builder builder = Profile.builder();
        for (int rank = 0; rank < micros.length; rank++) {
            for (int step = 1; step <= 2; step++) {
                long end = step * 10_000_000L;
                builder.rank(rank)
                        .step(step, end - 9_999_999, end)
                        .call(CallKind.of("allReduce").inGroup("dp").withBytes(1000), end - 1000 * micros[rank], end);
            }
        }
        return builder.build();
    }

    @Test
    void durationsSplitIntoWaitAndTransfer() {
        CallStats stats = CommStats.of(job(10, 30, 50))
                .steps(2, 2)
                .types("all_reduce")
                .groups("dp")
                .byType()
                .get("allReduce");
        assertThat(stats)
                .isEqualTo(new CallStats(
                        Summary.of(10_000, 30_000, 50_000),
                        3,
                        Duration.ofNanos(60_000),
                        Duration.ofNanos(30_000),
                        OptionalLong.of(3000),
                        OptionalDouble.of(1e8),
                        OptionalDouble.of(1e8 * 4 / 3)));
    }

    @Test
    void filtersNeverChangeWhatACallIsMatchedWith() {
        CommStats query = CommStats.of(job(10, 30, 50)).ranks(2);
        assertThat(query.byStep().get(1).waiting()).isEqualTo(Duration.ofNanos(40_000));
        assertThat(query.byRank().stats()).containsOnlyKeys(2);
        assertThat(query.top(1).table("top_ops").row(0).toString()).contains("count=3", "minRank=0", "maxRank=2");
        assertThat(query.groups("other").byGroup().summary()).contains("filters");
    }

    @Test
    void aCallCountsForTheStepThatLaunchedItHoweverStepsInterleave() {
        Profile.Builder builder = Profile.builder();
        for (int rank = 0; rank < 2; rank++) {
            builder.rank(rank).step(1, 0, 100).step(2, 101, 200);
            for (int call = 0; call < 6; call++) {
                long launch = List.of(50, 150, 250).get(call % 3);
                long end = 1_000_000L * (call + 1);
                builder.rank(rank)
                        .call(
                                CallKind.of("allReduce").inGroup("dp"),
                                OptionalInt.of(call),
                                Launch.at(launch),
                                end - 10 - call - rank,
                                end);
            }
        }
        Breakdown<Integer> byStep = CommStats.of(builder.build()).byStep();
        assertThat(byStep.get(1).durations()).isEqualTo(Summary.of(10, 13, 11, 14));
        assertThat(byStep.get(2).durations()).isEqualTo(Summary.of(11, 14, 12, 15));
        assertThat(byStep.others().orElseThrow().waiting()).isEqualTo(Duration.ofNanos(2));
    }

    @Test
    void theVoteIsInTrueMicroseconds() {
        Vote vote = SlowRanks.in(job(1000, 10, 1001, 1002)).steps(1, 1).vote();
        assertThat(vote.votes()).isEqualTo(Map.of(1, 1));
        assertThat(vote.verdict()).isEmpty();
        assertThat(vote.table("slow_op_stats").row(0).toString())
                .contains("SlowRank=1,", "Min(Us)=10.0,", "Sum(Us)=3013.0");
    }

    @Test
    void dixonNeedsFourDistinctValuesAndAStrictExcess() {
        assertThat(SlowRanks.in(job(1000, 10, 1000, 1002)).vote().votes()).isEmpty();
        assertThat(SlowRanks.in(job(0, 920, 950, 1000)).vote().votes()).isEmpty();
        assertThat(SlowRanks.in(job(0, 921, 950, 1000)).vote().votes()).containsOnlyKeys(0);
    }

    @Test
    void aboveAHundredMembersEveryOutlierGetsAVote() {
        long[] micros = LongStream.range(0, 101)
                .map(rank -> rank == 7 || rank == 9 ? 10 : 1000 + rank)
                .toArray();
        assertThat(SlowRanks.in(job(micros)).vote().votes()).isEqualTo(Map.of(7, 2, 9, 2));
    }

    @Test
    void busBandwidthMeansTheSameForShardsAndWholeMessages() {
        Profile.Builder builder = Profile.builder();
        for (int rank = 0; rank < 3; rank++) {
            builder.rank(rank)
                    .group("dp", List.of(0, 1, 2, 3))
                    .call(CallKind.of("allGather").inGroup("dp").sizedByShard().withBytes(1000), 0, 1000 + rank)
                    .call(CallKind.of("reduceScatter").inGroup("dp").withBytes(4000), 2000, 3000 + rank)
                    .call(CallKind.of("allReduce").inGroup("dp").withBytes(4000), 4000, 5000)
                    .call(CallKind.of("allReduce").inGroup("dp").withBytes(4), 6000, 7000);
        }
        assertThat(CommStats.of(builder.build()).bandwidth().rows())
                .containsExactly(
                        new Bandwidth.Row("allGather", "dp", 4, 4096, 3, 4e9, 3e9, true),
                        new Bandwidth.Row("allReduce", "dp", 4, 4, 3, 4e6, 6e6, true),
                        new Bandwidth.Row("allReduce", "dp", 4, 4096, 3, 4e9, 6e9, true),
                        new Bandwidth.Row("reduceScatter", "dp", 4, 4096, 3, 4e9, 3e9, true));
        assertThat(CommStats.of(builder.build())
                        .byTypeAndRank()
                        .table("comm_by_type_and_rank")
                        .size())
                .isEqualTo(9);
    }

    @Test
    void sizesAreTheSameInEveryFormat(@TempDir Path folder) {

        Simulation run = Cluster.of(4, 1, 2).simulate();
        for (Path files :
                List.of(run.writeKineto(folder.resolve("kineto")), run.writeAscend(folder.resolve("ascend")))) {
            assertThat(CommStats.of(Profile.open(files)).bandwidth().rows())
                    .isEqualTo(CommStats.of(run.profile()).bandwidth().rows());
        }
    }

    @Test
    void aSummaryOfMatchedCallsSaysHowManyTheyAre() {
        assertThat(CommStats.of(Cluster.of(1, 2, 2).steps(1).simulate().profile())
                        .waits()
                        .summary())
                .endsWith("in the 20 of 36 calls that are matched collectives.");
    }
}
