package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.testkit.Cluster;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SlowRankTest {
    /** Puts consecutive ranks on one host. */
    private static final class Hosts implements Consumer<RankRecorder> {
        private final int size;
        private int next;

        Hosts(int size) {
            this.size = size;
        }

        @Override
        public void accept(RankRecorder rank) {
            String name = "node" + next++ / size;
            rank.host(name, name);
        }
    }

    @Test
    void twoAndAHalfPercentIsWithinWhatDevicesDifferBy() {
        assertThat(new Toy(8).slow(2, 1.025).diagnose()).isHealthy();
    }

    @Test
    void threeAndAHalfPercentIsSlow() {
        Diagnosis diagnosis = new Toy(8).slow(2, 1.035).diagnose();
        assertThat(diagnosis).blamesExactly(2);
        assertThat(diagnosis.culprit(2).cause()).contains(Cause.KERNELS);
        assertThat(diagnosis.culprit(2).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(2.8, within(0.3));
        assertThat(diagnosis.findings().get(0).summary()).contains("(3.5%) more than its peers, in 10 of 10 steps");
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("gemm +2."));
    }

    @Test
    void theCallerSetsTheBar() {
        SlowRanks query = SlowRanks.in(new Toy(8).slow(2, 1.08).profile());
        assertThat(query.slowerBy(0.07).diagnose()).blamesExactly(2);
        assertThat(query.slowerBy(0.09).diagnose()).blamesNobody();
    }

    @Test
    void noiseRaisesTheBar() {
        assertThat(new Toy(8).meetingOnce().steps(4).noise(0.09).slow(2, 1.045).diagnose())
                .blamesNobody();
    }

    @Test
    void moreStepsLowerItAgain() {
        assertThat(new Toy(8).meetingOnce().steps(60).noise(0.09).slow(2, 1.045).diagnose())
                .blamesExactly(2);
    }

    @Test
    void noiseAloneBlamesAtMostOneJobInAHundred() {
        assertThat(LongStream.range(0, 200)
                        .filter(seed -> !SlowRanks.in(new Toy(4)
                                        .seed(seed)
                                        .steps(6)
                                        .meetingOnce()
                                        .noise(0.05)
                                        .profile())
                                .slowerBy(0.001)
                                .diagnose()
                                .culprits()
                                .isEmpty())
                        .count())
                .isLessThanOrEqualTo(2);
    }

    @Test
    void threeQuartersOfThePeersMayBeSlow() {
        assertThat(new Toy(8).work((rank, step, block) -> rank < 5 ? 1.2 : 1).diagnose())
                .blamesExactly(0, 1, 2, 3, 4);
    }

    @Test
    void aLoaderIsNamedWhereItsSliceShows() {
        Diagnosis diagnosis = new Toy(4).pause(Toy.LOADER, 1, 12).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.DATA_LOADING);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(12, within(0.5));
    }

    @Test
    void aCollectionIsNamedWhereItsSliceShows() {
        Diagnosis diagnosis = new Toy(4).pause("Python GC", 1, 12).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.GARBAGE_COLLECTION);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
    }

    @Test
    void anotherSliceConfirmsAnIdleDevice() {
        Diagnosis diagnosis = new Toy(4).pause("log_metrics", 1, 12).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.IDLE_DEVICE);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("log_metrics +12"));
    }

    @Test
    void anIdleDeviceWithoutASliceIsOnlyLikely() {
        Diagnosis diagnosis = new Toy(4).pause("", 1, 12).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.IDLE_DEVICE);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.LIKELY);
    }

    @Test
    void theLargerPartOfAnExcessGivesTheCause() {
        Diagnosis diagnosis = new Toy(4).slow(1, 1.05).pause(Toy.LOADER, 1, 12).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.DATA_LOADING);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(16, within(0.5));
    }

    @Test
    void kernelsAreTheCauseWhereTheyAreTheLargerPart() {
        Diagnosis diagnosis = new Toy(4).slow(1, 1.2).pause(Toy.LOADER, 1, 4).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.KERNELS);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(20, within(0.5));
    }

    @Test
    void twoSmallPartsAddUp() {
        assertThat(new Toy(4).slow(1, 1.02).pause("", 1, 1.8).diagnose()).blamesExactly(1);
    }

    @Test
    void onACpuOperatorsAreTheCause() {
        Diagnosis diagnosis = new Toy(4).onCpu().slow(1, 1.2).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.OPERATORS);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(16, within(0.5));
    }

    @Test
    void onACpuAGapIsUntraced() {
        Diagnosis diagnosis = new Toy(4).onCpu().pause("", 1, 12).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.UNTRACED);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.LIKELY);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(12, within(0.5));
    }

    @Test
    void callsAloneGiveNoCause() {
        Diagnosis diagnosis = new Toy(4).withoutKernels().slow(1, 1.2).diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.UNKNOWN);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.LIKELY);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(16, within(0.5));
    }

    @Test
    void slowerKernelsCountEvenWhereIdleTimeAbsorbsThem() {
        Diagnosis diagnosis = new Toy(4)
                .slow(1, 1.2)
                .meetingOnce()
                .idle("", (rank, step, block) -> rank != 1 && block == 7 ? 16 : 0)
                .diagnose();
        assertThat(diagnosis).blamesExactly(1);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(0, within(0.5));
    }

    @Test
    void kernelsThatSlowDownBesideAWaitAreNotBlamed() {
        assertThat(new Toy(2)
                        .slow(0, 1.08)
                        .pause(Toy.LOADER, 1, 30)
                        .meetingOnce()
                        .diagnose())
                .blamesExactly(1);
    }

    @Test
    void aSmallerCulpritIsFoundBesideALargerOne() {
        Diagnosis diagnosis =
                new Toy(8).meetingOnce().slow(4, 1.4).pause("", 0, 12).diagnose();
        assertThat(diagnosis).blamesExactly(0, 4);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(32, within(0.5));
        assertThat(diagnosis.culprit(0).finding().savingText().orElseThrow())
                .matches("Fixing it together with the others saves 3[12].* alone gains next to nothing.*");
    }

    @Test
    void halfOfAHostIsNoSlowHost() {
        assertThat(new Toy(8)
                        .work((rank, step, block) -> rank < 2 ? 1.2 : 1)
                        .each(new Hosts(4))
                        .diagnose())
                .blamesExactly(0, 1)
                .hasNoFinding("slow-host");
    }

    @Test
    void mostOfAHostIsASlowHost() {
        assertThat(new Toy(8)
                        .work((rank, step, block) -> rank < 3 ? 1.2 : 1)
                        .each(new Hosts(4))
                        .diagnose())
                .hasFinding("slow-host", 0, 1, 2)
                .hasNoFinding("slow-rank");
    }

    @Test
    void theOnlyHostIsNoSlowHost() {
        assertThat(new Toy(8)
                        .work((rank, step, block) -> rank < 5 ? 1.2 : 1)
                        .each(new Hosts(8))
                        .diagnose())
                .hasNoFinding("slow-host");
    }

    @Test
    void ranksWithOtherKernelsAreNoPeers() {
        assertThat(new Toy(8)
                        .groupsOf(4)
                        .kernelNames(rank -> rank < 4 ? "train" : "decode")
                        .work((rank, step, block) -> rank < 4 ? 1 : 0.6)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void theStepsThatARankIsNotSlowInAreNotListed() {
        Diagnosis diagnosis = new Toy(4)
                .work((rank, step, block) -> rank == 1 && step > 1 ? 1.2 : 1)
                .diagnose();
        assertThat(diagnosis.culprit(1).steps()).containsExactly(2, 3, 4, 5, 6, 7, 8, 9);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(12.8, within(0.3));
    }

    @Test
    void stepsInWhichItIsALittleSlowAre() {
        assertThat(new Toy(4)
                        .work((rank, step, block) -> rank != 1 ? 1 : step > 1 ? 1.4 : 1.05)
                        .diagnose()
                        .culprit(1)
                        .steps())
                .hasSize(10);
    }

    @Test
    void kernelsThatGrewLittleAreNotListed() {
        assertThat(new Toy(4)
                        .alternatingKernels()
                        .work((rank, step, block) -> rank != 1 ? 1 : block % 2 == 0 ? 1.002 : 1.4)
                        .diagnose()
                        .culprit(1)
                        .finding()
                        .evidence())
                .anyMatch(line -> line.matches("What grew, per step: experts \\+16.*\\(each call 40% slower\\)\\."));
    }

    @Test
    void aHostThatIsSlowInEveryBlockIsMendedInEach() {
        Diagnosis diagnosis = new Toy(4)
                .noise(0)
                .idle("", (rank, step, block) -> (1 + block % 2) * (rank == 1 ? 3 : 1))
                .diagnose();
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(22, within(0.2));
    }

    @Test
    void aPauseIsMendedWhereItHappened() {
        Diagnosis diagnosis = new Toy(4)
                .noise(0)
                .idle("", (rank, step, block) -> block == 3 && rank == 1 ? 20 : block == 6 ? 0.5 : 0.2)
                .diagnose();
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(19.6, within(0.25));
    }

    @Test
    void withoutKernelsAPauseIsMendedThereToo() {
        Diagnosis diagnosis =
                new Toy(4).noise(0).withoutKernels().pause("", 1, 20).diagnose();
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(20, within(0.01));
    }

    @Test
    void withoutKernelsASlowRankIsMendedInProportion() {
        Diagnosis diagnosis = new Toy(4).noise(0).withoutKernels().slow(1, 1.25).diagnose();
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(20, within(0.05));
    }

    @Test
    void aPrefetchingRankThatLagsMuchIsNamedWithoutKernels() {
        assertThat(SlowRanks.in(Cluster.of(1, 1, 8)
                                .prefetching()
                                .hostsAhead(0)
                                .withoutCompute()
                                .microBatches(1)
                                .slowRank(3, 2)
                                .simulate()
                                .profile())
                        .diagnose()
                        .culprits())
                .containsExactly(3);
    }

    @Test
    void oneThatLagsLittleIsNot() {
        assertThat(SlowRanks.in(Cluster.of(1, 1, 8)
                                .prefetching()
                                .hostsAhead(0)
                                .withoutCompute()
                                .noise(0.002)
                                .slowRank(3, 1.05)
                                .simulate()
                                .profile())
                        .diagnose()
                        .findings())
                .isEmpty();
    }

    @Test
    void aCulpritHasANormalPeerInItsStage() {
        assertThat(SlowRanks.in(Cluster.of(1, 2, 2).slowRank(2, 1.3).simulate().profile())
                        .diagnose()
                        .normalPeer(2))
                .hasValue(3);
    }
}
