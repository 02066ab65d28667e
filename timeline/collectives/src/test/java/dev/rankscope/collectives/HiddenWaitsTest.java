package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Profile;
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
}
