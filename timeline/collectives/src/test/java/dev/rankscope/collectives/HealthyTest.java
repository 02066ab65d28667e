package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Verdict;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Clusters;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The word is earned, and its promise holds. */
class HealthyTest {
    private static Diagnosis diagnose(Cluster cluster) {
        return SlowRanks.in(cluster.simulate().profile()).diagnose();
    }

    /** Another rank is the busiest in each block, so that all are equal over a step. */
    private static Toy rotating(double factor) {
        return new Toy(4).work((rank, step, block) -> rank == block % 4 ? factor : 1);
    }

    @Property(seed = "11", tries = 30)
    void aSlowdownOfThePromisedSizeShows(@ForAll long seed, @ForAll boolean oneStep) {
        Cluster cluster = Clusters.randomOnGpus(seed, 16).steps(oneStep ? 1 : 6);
        Diagnosis clean = diagnose(cluster);
        Assume.that(clean.verdict().orElseThrow() == Verdict.HEALTHY);
        int rank = Math.floorMod(seed, cluster.size());
        assertThat(diagnose(
                        cluster.slowRank(rank, 1 + clean.detectableSlowdown().orElseThrow())))
                .blamesExactly(rank);
    }

    @Test
    void unevennessThatCostsLittleIsHealthy() {
        assertThat(rotating(1.1).diagnose()).isHealthy();
    }

    @Test
    void unevennessThatCostsATenthIsUnclear() {
        Diagnosis diagnosis = rotating(1.14).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("uneven enough to lose");
    }

    @Test
    void unevennessThatCostsALittleUnderTheBarIsStillUnclear() {
        Diagnosis diagnosis = rotating(1.26).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("uneven enough to lose 14");
    }

    @Test
    void unevenKernelsThatCostMoreAreAnImbalance() {
        Diagnosis diagnosis = rotating(1.32).diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.DATA_IMBALANCE);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.LIKELY);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(19.2, within(0.5));
    }

    @Test
    void unevenIdleTimeThatCostsMoreIsUnexplained() {
        Diagnosis diagnosis = new Toy(4)
                .idle("", (rank, step, block) -> rank == block % 4 ? 4 : 0)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.UNEXPLAINED_WAIT);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(24, within(0.5));
    }

    @Test
    void withoutKernelsItTakesMoreToBeAFinding() {
        Diagnosis diagnosis = rotating(1.5).withoutKernels().diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("uneven");
    }

    @Test
    void withoutKernelsMuchWaitingIsUnexplained() {
        Diagnosis diagnosis = rotating(1.9).withoutKernels().diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.UNEXPLAINED_WAIT);
    }

    @Test
    void stallsDoNotCountAsUnevenness() {
        assertThat(rotating(1.06).pause("", 1, 40, 3).diagnose()).hasVerdict(Verdict.HEALTHY);
    }

    @Test
    void oneSlightlyFasterRankIsHealthy() {
        assertThat(new Toy(8).slow(3, 0.92).diagnose()).isHealthy();
    }

    @Test
    void oneMuchFasterRankMayBeTheOnlyHealthyOne() {
        Diagnosis diagnosis = new Toy(8).slow(3, 0.88).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("12% less time on rank 3");
    }

    @Test
    void oneDamagedStepInTwentyIsCoveredEnough() {
        assertThat(new Toy(4)
                        .steps(20)
                        .losing((rank, step, block) -> rank == 1 && step == 5 && block == 3 ? 1 : 0)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void threeAreNot() {
        Diagnosis diagnosis = new Toy(4)
                .steps(20)
                .losing((rank, step, block) -> rank == 1 && step % 6 == 5 && block == 3 ? 1 : 0)
                .diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("cover only 85%");
    }

    @Test
    void marksOnAPartOfTheRunDoNotClearTheRest() {
        Diagnosis diagnosis = new Toy(4).marked(step -> step < 5).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("cover only");
    }

    @Test
    void tooMuchNoiseIsNotHealthy() {
        Diagnosis diagnosis =
                new Toy(2).steps(2).meetingOnce().noise(0.2).seed(3).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("vary so much");
    }

    @Test
    void ranksThatWaitForUnlikeOnesAreNotCleared() {
        Diagnosis diagnosis = new Toy(4)
                .kernelNames(rank -> rank < 2 ? "sm90_gemm" : "sm80_gemm")
                .work((rank, step, block) -> rank < 2 ? 0.85 : 1)
                .diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("ranks 0-1 in waiting for members");
    }

    @Test
    void unlikeRanksThatKeepPaceAreCleared() {
        assertThat(new Toy(4)
                        .kernelNames(rank -> rank < 2 ? "sm90_gemm" : "sm80_gemm")
                        .work((rank, step, block) -> rank < 2 ? 0.95 : 1)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void aRankWithoutAPeerIsNotCleared() {
        Diagnosis diagnosis =
                new Toy(4).kernelNames(rank -> rank == 0 ? "other" : "gemm").diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("nothing can be compared with rank 0");
    }

    @Test
    void oneRankIsNotCleared() {
        Diagnosis diagnosis = new Toy(1).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("only one rank");
    }

    @Test
    void aRunWithoutCallsIsNotCleared() {
        Diagnosis diagnosis = new Toy(2).losing((rank, step, block) -> 1).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("no communication calls");
    }

    @Test
    void anEmptyRangeIsNotCleared() {
        Diagnosis diagnosis = SlowRanks.in(new Toy(2).profile()).steps(50, 60).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("chosen range has no complete step");
    }

    @Test
    void overlapWithoutKernelsIsNotCleared() {
        Diagnosis diagnosis =
                diagnose(Cluster.of(1, 1, 8).prefetching().hostsAhead(0).withoutCompute());
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("record kernels");
    }

    @Test
    void prefetchingWithoutKernelsBlamesNoBystander() {
        assertThat(diagnose(Cluster.of(1, 1, 8)
                                .prefetching()
                                .hostsAhead(0)
                                .withoutCompute()
                                .slowRank(3, 1.5))
                        .culprits())
                .isSubsetOf(3);
    }

    @Test
    void ranksThatBeginTheOnlyStepApartAreNotCleared() {
        Diagnosis diagnosis =
                new Toy(8).steps(1).startingLate(rank -> rank == 3 ? 20 : 5).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("began the only step 15 ms apart");
    }

    @Test
    void aLittleApartIsUsual() {
        assertThat(new Toy(8).steps(1).startingLate(rank -> rank == 3 ? 10 : 5).diagnose())
                .isHealthy();
    }

    @Test
    void aLateStartIsForgottenAfterMoreSteps() {
        assertThat(new Toy(8).startingLate(rank -> rank == 3 ? 20 : 5).diagnose())
                .isHealthy();
    }

    @Test
    void aFastRankAmidNoiseIsNotSingledOut() {
        assertThat(new Toy(8)
                        .steps(4)
                        .meetingOnce()
                        .noise(0.12)
                        .slow(3, 0.9)
                        .diagnose()
                        .summary())
                .doesNotContain("less time");
    }

    @Test
    void theLeadOfAFastRankIsMeasuredAgainstTheMedian() {
        assertThat(new Toy(8)
                        .work((rank, step, block) -> rank == 3 ? 0.8 : rank < 3 ? 0.98 : 1)
                        .diagnose()
                        .summary())
                .contains("up to 18% less time on rank 3");
    }

    @Test
    void equalTransfersThatDifferHintAtAnUnknownRank() {
        Diagnosis diagnosis = new Toy(4)
                .withoutJobSize()
                .transfer((rank, step, block) -> block == 0 ? 8 : 1)
                .diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("does not state the job's size");
    }

    @Test
    void aLittleDifferenceDoesNot() {
        Diagnosis diagnosis = new Toy(4)
                .withoutJobSize()
                .transfer((rank, step, block) -> block == 0 ? 4 : 1)
                .diagnose();
        assertThat(diagnosis).isHealthy();
        assertThat(diagnosis.summary()).contains("check that no rank is missing");
    }

    @Test
    void norDoesItWhereTheSizeIsStated() {
        assertThat(new Toy(4)
                        .transfer((rank, step, block) -> block == 0 ? 8 : 1)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void norWhereTheMessagesSizesAreUnknown() {
        assertThat(new Toy(4)
                        .withoutJobSize()
                        .bytes((rank, step, block) -> -1)
                        .transfer((rank, step, block) -> block == 0 ? 8 : 1)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void unevennessIsFoundBesideAStall() {
        Diagnosis diagnosis = rotating(1.4).pause("", 1, 40, 3).diagnose();
        assertThat(diagnosis.faults())
                .extracting(Fault::kind)
                .containsExactly(FindingKind.DATA_IMBALANCE, FindingKind.STALL);
        assertThat(diagnosis.findings().get(0).summary()).contains("19% of a step");
    }

    @Test
    void aCulpritNeedsNoFurtherExplanation() {
        Diagnosis diagnosis = rotating(1.4).pause("", 1, 40).diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.SLOW_RANK);
    }

    @Test
    void idleDevicesPointToTheBreakdown() {
        assertThat(new Toy(4).idle("", (rank, step, block) -> 12).diagnose().summary())
                .contains("The devices idle 52% of the time");
    }
}
