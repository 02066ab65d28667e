package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Profile;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.testkit.Cluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Waiting that no known call shows. */
class HiddenWaitsTest {
    private static Diagnosis diagnose(Cluster cluster) {
        return SlowRanks.in(cluster.simulate().profile()).diagnose();
    }

    /** The last rank takes 21 ms longer before a barrier on the host. The others come a little apart, and resume {@code lag} ms apart. */
    private static Toy barrier(int ranks, String slice, double lag) {
        return new Toy(ranks)
                .noise(0)
                .meetingOnce()
                .work((rank, step, block) -> block != 3 ? 1 : rank == ranks - 1 ? 3.1 : 1 + 0.02 * rank)
                .idle(slice, (rank, step, block) -> block != 4 || rank == ranks - 1 ? 0 : 21 - 0.2 * rank + lag * rank);
    }

    @Test
    void ranksThatResumeTogetherWereWaiting() {
        Diagnosis diagnosis = barrier(4, "", 0).diagnose();
        assertThat(diagnosis).blamesExactly(3);
        assertThat(diagnosis.rankTimes().get(0).waiting()).isCloseTo(Duration.ofMillis(21), Duration.ofMillis(1));
        assertThat(diagnosis.rankTimes().get(0).idle().orElseThrow()).isLessThan(Duration.ofMillis(1));
    }

    @Test
    void ranksThatResumeApartWereNot() {
        assertThat(barrier(4, "", 1).diagnose().rankTimes().get(0).idle().orElseThrow())
                .isGreaterThan(Duration.ofMillis(20));
    }

    @Test
    void twoRanksResumeTogetherByChance() {
        assertThat(barrier(3, "", 0).diagnose().rankTimes().get(0).idle().orElseThrow())
                .isGreaterThan(Duration.ofMillis(20));
    }

    @Test
    void loadersThatResumeTogetherAreStillLoaders() {
        assertThat(barrier(4, Toy.LOADER, 0)
                        .diagnose()
                        .rankTimes()
                        .get(0)
                        .idle()
                        .orElseThrow())
                .isGreaterThan(Duration.ofMillis(20));
    }

    @Test
    void aKernelThatEndsTogetherIsCommunication() {
        Diagnosis diagnosis =
                diagnose(Cluster.of(4, 1, 2).hostsAhead(1).opaqueCollectives().slowRank(1, 1.3));
        assertThat(diagnosis).blamesExactly(1).hasWarning("taken for communication: fused_exchange_kernel");
    }

    @Test
    void itNeedsNoOtherCallToTieTheClocks() {
        assertThat(diagnose(Cluster.of(4, 1, 1)
                        .ranksPerHost(2)
                        .clockOffsets(Duration.ofSeconds(1))
                        .opaqueCollectives()
                        .slowRank(1, 1.3)))
                .blamesExactly(1);
    }

    @Test
    void computeIsNeverTakenForIt() {
        assertThat(diagnose(Cluster.of(4, 1, 2).noise(0).slowRank(1, 1.3)))
                .blamesExactly(1)
                .hasNoWarnings();
    }

    @Test
    void theCallerCanNameSuchKernels() {
        Profile profile = Cluster.of(4, 1, 2)
                .opaqueCollectives()
                .slowRank(1, 1.3)
                .simulate()
                .profile()
                .communicationKernels("fused_exchange");
        assertThat(SlowRanks.in(profile).diagnose()).blamesExactly(1);
        assertThat(CommStats.of(profile)
                        .summarize()
                        .table("comm_by_type")
                        .rows()
                        .map(row -> row.getString("type")))
                .contains("fused_exchange_kernel");
    }

    @Test
    void aRunThatLosesMuchAtABarrierIsNotCleared() {
        Diagnosis diagnosis = takingTurns(12).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("outside any recorded call");
    }

    @Test
    void aLittleWaitingThereIsUsual() {
        assertThat(takingTurns(4).diagnose()).isHealthy();
    }

    @Test
    void kernelsThatLoseTimeBesideAWaitAreNotBlamed() {
        assertThat(contended(1.1)).blamesExactly(0);
    }

    @Test
    void moreThanContentionExplainsIsBlamed() {
        assertThat(contended(1.4).culprits()).contains(2, 3);
    }

    @Test
    void anIdleRankThatIsNotLateIsNotBlamed() {
        Diagnosis diagnosis = idleButEarly();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("time is lost on rank 1 outside");
    }

    /** Another rank takes so much longer before a barrier in each block, and makes up for it in the next. */
    private static Toy takingTurns(double millis) {
        Toy.Cells extra =
                (rank, step, block) -> block != 0 && block != 4 ? 0 : (block == 0 ? rank : 3 - rank) * millis / 3;
        return new Toy(4)
                .noise(0)
                .meetingOnce()
                .work((rank, step, block) -> 1 + extra.at(rank, step, block) / 10)
                .idle(
                        "",
                        (rank, step, block) ->
                                block != 1 && block != 5 ? 0 : 1 + millis - extra.at(rank, step, block - 1));
    }

    /** Rank 0 waits 60 ms for data. Ranks 2 and 3 compute beside the call that waits for it, and so more slowly. */
    private static Diagnosis contended(double factor) {
        Profile.Builder builder = Profile.builder();
        for (int step = 0; step < 10; step++) {
            long start = step * 112_000_000L;
            for (int rank = 0; rank < 4; rank++) {
                long from = start + (rank == 0 ? 60_000_000 : 0);
                long end = from + Math.round(50e6 * (rank > 1 ? factor : 1));
                builder.rank(rank)
                        .worldSize(4)
                        .step(step, start, start + 112_000_000)
                        .kernel("gemm", from, end)
                        .call(
                                CallKind.of("allReduce").inGroup("dp"),
                                rank > 1 ? from + 10_000_000 : end,
                                start + 112_000_000);
            }
        }
        return SlowRanks.in(builder.build()).diagnose();
    }

    /** Rank 1 idles 10 ms more than its peers, but its calls begin long before theirs. */
    private static Diagnosis idleButEarly() {
        Profile.Builder builder = Profile.builder();
        for (int step = 0; step < 10; step++) {
            long start = step * 100_000_000L;
            for (int rank = 0; rank < 4; rank++) {
                builder.rank(rank)
                        .worldSize(4)
                        .step(step, start, start + 100_000_000)
                        .kernel("gemm", start, start + 50_000_000)
                        .call(
                                CallKind.of("allReduce").inGroup("dp"),
                                start + (rank == 1 ? 5_000_000 : 40_000_000),
                                start + (rank == 1 ? 90_000_000 : 100_000_000));
            }
        }
        return SlowRanks.in(builder.build()).diagnose();
    }
}
