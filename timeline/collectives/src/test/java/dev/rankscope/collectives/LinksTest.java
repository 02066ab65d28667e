package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Link;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.testkit.Cluster;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Slow links, and ranks that the profile lacks. */
class LinksTest {
    private static Diagnosis diagnose(Cluster cluster) {
        return SlowRanks.in(cluster.simulate().profile()).diagnose();
    }

    private static Toy slowGroup(double factor) {
        return new Toy(8).groupsOf(2).transfer((rank, step, block) -> rank == 2 ? factor : 1);
    }

    private static Toy sized(double factor) {
        Toy.Cells megabytes = (rank, step, block) -> (1 + step % 4) * (1 + 0.035 * (rank - rank % 2));
        return new Toy(8)
                .groupsOf(2)
                .bytes((rank, step, block) -> 1e6 * megabytes.at(rank, step, block))
                .transfer((rank, step, block) -> 0.2 * megabytes.at(rank, step, block) * (rank == 2 ? factor : 1));
    }

    /** A ring whose link from rank 1 takes {@code factor} times as long as the others' 80 ms. */
    private static Toy measured(int ranks, double factor) {
        Iterator<Integer> from = IntStream.range(0, ranks).iterator();
        return new Toy(ranks).each(recorder -> {
            int rank = from.next();
            recorder.link(new Link(
                    "g0", rank, (rank + 1) % ranks, "RDMA", 2_000_000_000, (long) (80e6 * (rank == 1 ? factor : 1))));
        });
    }

    @Test
    void aThirdLongerIsTopology() {
        assertThat(slowGroup(1.35).diagnose()).isHealthy();
    }

    @Test
    void halfAsLongAgainIsASlowLink() {
        Diagnosis diagnosis = slowGroup(1.5).diagnose();
        assertThat(diagnosis).blamesNobody().hasFinding("slow-link", 2, 3);
        assertThat(diagnosis.findings().get(0).summary()).contains("1.5 times as long");
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.LIKELY);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(4, within(0.5));
    }

    @Test
    void aLinkThatIsSlowInHalfOfTheStepsIsNotReported() {
        assertThat(new Toy(8)
                        .groupsOf(2)
                        .transfer((rank, step, block) -> rank == 2 && step >= 4 ? 1.5 : 1)
                        .diagnose())
                .hasNoFinding("slow-link");
    }

    @Test
    void aSlowLinkThatCostsNothingIsNotReported() {
        assertThat(new Toy(8)
                        .groupsOf(2)
                        .transfer((rank, step, block) -> rank == 2 ? 0.02 : 0.005)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void oneStepShowsASlowLink() {
        assertThat(slowGroup(3).steps(1).diagnose()).hasFinding("slow-link", 2, 3);
    }

    @Test
    void largerMessagesMayTakeLonger() {
        assertThat(sized(1).diagnose()).isHealthy();
    }

    @Test
    void aSlowLinkShowsAmidVaryingSizes() {
        assertThat(sized(3).diagnose()).hasFinding("slow-link", 2, 3);
    }

    @Test
    void twoSlowGroupsAreTwoFindings() {
        Diagnosis diagnosis = new Toy(12)
                .groupsOf(2)
                .transfer((rank, step, block) -> rank == 2 ? 2 : rank == 6 ? 3 : 1)
                .diagnose();
        assertThat(diagnosis.faults())
                .extracting(Fault::kind)
                .containsExactly(FindingKind.SLOW_LINK, FindingKind.SLOW_LINK);
        assertThat(diagnosis.findings().get(0).summary()).contains("ranks 6-7");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(16, within(0.5));
    }

    @Test
    void aSingleGroupSaysThatItsLinkWasNotCompared() {
        assertThat(new Toy(4).diagnose().summary()).contains("would show only against a baseline");
    }

    @Test
    void aMeasuredLinkAboveHalfIsUsual() {
        assertThat(measured(4, 1.9).diagnose()).isHealthy();
    }

    @Test
    void aMeasuredLinkBelowHalfIsSlow() {
        Diagnosis diagnosis = measured(4, 2.5).diagnose();
        assertThat(diagnosis).hasFinding("slow-link", 1, 2);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(4.8, within(0.5));
    }

    @Test
    void threeLinksAreTooFewToCompare() {
        assertThat(measured(3, 2.5).diagnose()).isHealthy();
    }

    @Test
    void anAbsentCulpritIsNamed() {
        Diagnosis diagnosis =
                new Toy(8).groupsOf(2).slow(3, 1.2).captured(rank -> rank != 3).diagnose();
        assertThat(diagnosis).blamesNobody().hasFinding("absent-rank", 3);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(16, within(0.5));
    }

    @Test
    void waitingForItIsNotTransfer() {
        Diagnosis diagnosis =
                new Toy(8).groupsOf(2).slow(3, 1.2).captured(rank -> rank != 3).diagnose();
        assertThat(diagnosis.rankTimes().get(2).transfer()).isCloseTo(Duration.ofMillis(8), Duration.ofMillis(1));
    }

    @Test
    void anAbsentRankThatLagsLittleIsCleared() {
        assertThat(new Toy(8)
                        .groupsOf(2)
                        .slow(3, 1.02)
                        .captured(rank -> rank != 3)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void anAbsentRankThatLagsMoreIsNot() {
        assertThat(new Toy(8)
                        .groupsOf(2)
                        .slow(3, 1.04)
                        .captured(rank -> rank != 3)
                        .diagnose())
                .hasFinding("absent-rank", 3);
    }

    @Test
    void whereEveryGroupLacksARankTheCostIsWithheld() {
        Diagnosis diagnosis = new Toy(8)
                .groupsOf(2)
                .slow(3, 1.2)
                .captured(rank -> rank % 2 == 0)
                .diagnose();
        assertThat(diagnosis).hasFinding("absent-rank", 3).hasWarning("withheld");
        assertThat(diagnosis.findings().get(0).summary()).contains("at least 16");
    }

    @Test
    void halfOfAHealthyJobIsNotCleared() {
        Diagnosis diagnosis =
                new Toy(8).groupsOf(2).captured(rank -> rank % 2 == 0).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("which the profile lacks");
    }

    @Test
    void measuredTransitShowsTheWaitInASingleGroup() {
        Diagnosis diagnosis = new Toy(4)
                .slow(3, 1.2)
                .captured(rank -> rank != 3)
                .each(rank -> rank.transit("g0", Duration.ofMillis(80)))
                .diagnose();
        assertThat(diagnosis).hasFinding("absent-rank", 3);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(16, within(1.0));
    }

    @Test
    void aKnownCulpritExplainsAnAbsentRanksDelay() {
        assertThat(diagnose(Cluster.of(2, 1, 4).slowRank(5, 1.3).missing(4)))
                .blamesExactly(5)
                .hasNoFinding("absent-rank");
    }

    @Test
    void callsShowThatTheHighestRankIsMissing() {
        Diagnosis diagnosis =
                diagnose(Cluster.of(4, 1, 1).withoutMetadata().slowRank(3, 1.2).missing(3));
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("does not state the job's size");
    }

    @Test
    void theBarGrowsWithTheTransfers() {
        assertThat(new Toy(8)
                        .groupsOf(2)
                        .transfer((rank, step, block) -> rank == 2 && block == 0 ? 2 : 1)
                        .bytes((rank, step, block) -> block == 0 ? 1000 : 1 << 20)
                        .diagnose())
                .hasNoFinding("slow-link");
    }

    @Test
    void aLinkThatIsOnlyALittleSlowInManyStepsIsNotReported() {
        assertThat(new Toy(8)
                        .groupsOf(2)
                        .transfer((rank, step, block) -> rank != 2 ? 1 : step < 4 ? 1.2 : 1.5)
                        .diagnose())
                .hasNoFinding("slow-link");
    }

    @Test
    void aMeasuredLinkThatCostsLittleIsNotReported() {
        assertThat(measuredLinks(4, 4, rank -> rank == 1 ? 3 : 1, 3e6).diagnose())
                .isHealthy();
    }

    @Test
    void aMeasuredLinkThatCostsMoreIs() {
        Diagnosis diagnosis =
                measuredLinks(4, 4, rank -> rank == 1 ? 3 : 1, 10e6).diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.SLOW_LINK);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(2, within(0.1));
    }

    @Test
    void slowLinksThatShareARankPointToIt() {
        assertThat(measuredLinks(8, 8, rank -> rank == 1 || rank == 2 ? 3 : 1, 80e6)
                        .diagnose())
                .hasFinding("slow-link", 2);
    }

    @Test
    void theWorstOfSeveralLinksIsDescribed() {
        Diagnosis diagnosis = measuredLinks(8, 8, rank -> rank == 1 ? 2.5 : rank == 5 ? 12 : 1, 20e6)
                .diagnose();
        assertThat(diagnosis.findings().get(0).summary()).contains("from rank 5 to rank 6");
        assertThat(diagnosis).hasFinding("slow-link", 5, 6);
    }

    @Test
    void measuredBandwidthConfirmsASlowGroup() {
        Diagnosis diagnosis = measuredLinks(16, 4, rank -> rank == 5 ? 3 : 1, 80e6)
                .transfer((rank, step, block) -> rank == 4 ? 3 : 1)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.SLOW_LINK);
        assertThat(diagnosis).hasFinding("slow-link", 5, 6);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.CONFIRMED);
    }

    @Test
    void sendsThatTakeLessThanTwiceAsLongAreUsual() {
        assertThat(pairs(1.9).findings()).isEmpty();
    }

    @Test
    void slowerSendsAreASlowLink() {
        Diagnosis diagnosis = pairs(3);
        assertThat(diagnosis).hasFinding("slow-link", 2, 3);
        assertThat(diagnosis.findings().get(0).summary()).contains("3 times as long");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(8, within(0.1));
    }

    @Test
    void ofTwoAbsentRanksTheOneThatLagsMostIsNamedFirst() {
        Diagnosis diagnosis = new Toy(12)
                .groupsOf(2)
                .work((rank, step, block) -> rank == 3 ? 1.1 : rank == 7 ? 1.3 : 1)
                .captured(rank -> rank != 3 && rank != 7)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.ABSENT_RANK);
        assertThat(diagnosis).hasFinding("absent-rank", 7);
    }

    @Test
    void anAbsentRankThatLagsLessThanASlowLinkCostsMayOnlyInheritThat() {
        assertThat(slowGroup(3).slow(5, 1.2).captured(rank -> rank != 5).diagnose())
                .hasNoFinding("absent-rank");
    }

    @Test
    void oneThatLagsMoreIsNamed() {
        assertThat(slowGroup(3).slow(5, 1.3).captured(rank -> rank != 5).diagnose())
                .hasFinding("absent-rank", 5);
    }

    @Test
    void anAbsentRankIsAllowedTheWaitingThatNoiseCauses() {
        assertThat(new Toy(16)
                        .groupsOf(2)
                        .noise(0.08)
                        .slow(3, 1.02)
                        .captured(rank -> rank != 3)
                        .diagnose()
                        .findings("absent-rank"))
                .isEmpty();
    }

    /** Rings whose links take so many times {@code nanos}. */
    private static Toy measuredLinks(int ranks, int size, IntToDoubleFunction factor, double nanos) {
        Iterator<Integer> from = IntStream.range(0, ranks).iterator();
        return new Toy(ranks).groupsOf(size).each(recorder -> {
            int rank = from.next();
            recorder.link(
                    new Link("g" + rank / size * size, rank % size, (rank + 1) % size, "RDMA", 2_000_000_000, (long)
                            (nanos * factor.applyAsDouble(rank))));
        });
    }

    /** Four rings of two exchange once in each step for 4 ms, and ranks 2 and 3 for {@code factor} times as long. */
    private static Diagnosis pairs(double factor) {
        Profile.Builder builder = Profile.builder();
        long step = Math.round(55e6 + 4e6 * factor);
        for (int number = 0; number < 10; number++) {
            for (int rank = 0; rank < 8; rank++) {
                long sent = number * step + 50_000_000;
                long received = sent + Math.round(4e6 * (rank / 2 == 1 ? factor : 1));
                RankRecorder recorder = builder.rank(rank)
                        .worldSize(8)
                        .group("cp" + rank / 2, "cp", List.of(rank, rank ^ 1))
                        .step(number, number * step, (number + 1) * step)
                        .kernel("gemm", number * step, sent)
                        .call(CallKind.of("allReduce").inGroup("dp"), received + 10_000, (number + 1) * step);
                for (String type : List.of("send", "receive")) {
                    recorder.call(
                            CallKind.of(type)
                                    .inGroup("cp" + rank / 2)
                                    .withPeer(rank ^ 1)
                                    .withBytes(1 << 20),
                            sent,
                            received);
                }
            }
        }
        return SlowRanks.in(builder.build()).diagnose();
    }
}
