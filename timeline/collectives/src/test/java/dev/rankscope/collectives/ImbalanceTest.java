package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rankscope.core.FindingKind;
import dev.rankscope.testkit.Cluster;
import org.junit.jupiter.api.Test;

/** Work and input that are uneven, where no machine is at fault. */
class ImbalanceTest {
    private static double length(int rank, int step, double deviation) {
        return 1 + deviation * Toy.gaussian(rank, step);
    }

    private static Toy lengths(double deviation) {
        return new Toy(8).steps(20).meetingOnce().work((rank, step, block) -> length(rank, step, deviation));
    }

    /** The first block of a step follows no all-to-all. */
    private static Toy experts(Toy.Cells load) {
        return new Toy(4)
                .tokens((rank, step, block) -> 1000 * (block == Toy.BLOCKS ? 1 : load.at(rank, step, block)))
                .work((rank, step, block) -> block == 0 ? 1 : load.at(rank, step, block));
    }

    private static double truth(Toy uneven) {
        return uneven.diagnose()
                        .stepTime()
                        .orElseThrow()
                        .minus(lengths(0).diagnose().stepTime().orElseThrow())
                        .toNanos()
                / 1e6;
    }

    @Test
    void workThatVariesByFourPercentIsNotReported() {
        assertThat(lengths(0.04).diagnose()).hasNoFinding("data-imbalance").blamesNobody();
    }

    @Test
    void workThatVariesBySevenPercentIs() {
        Diagnosis diagnosis = lengths(0.07).diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.DATA_IMBALANCE);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.LIKELY);
        assertThat(diagnosis.findings().get(0).summary()).contains("the laggard changes");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(truth(lengths(0.07)), withinPercentage(15));
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("busiest rank works 8"));
    }

    @Test
    void aSlowRankIsFoundAmidVaryingWork() {
        Diagnosis diagnosis = new Toy(8)
                .steps(20)
                .meetingOnce()
                .work((rank, step, block) -> length(rank, step, 0.1) * (rank == 3 ? 1.25 : 1))
                .diagnose();
        assertThat(diagnosis).blamesExactly(3).hasFinding("data-imbalance");
        assertThat(diagnosis.culprit(3).steps()).hasSize(20);
        assertThat(Toy.savedMillis(diagnosis))
                .isCloseTo(diagnosis.stepTime().orElseThrow().toNanos() / 1e6 - 81, within(2.0));
    }

    @Test
    void aLoaderIsFoundAmidVaryingWork() {
        Diagnosis diagnosis = lengths(0.1).pause(Toy.LOADER, 6, 60, 2, 9, 13).diagnose();
        assertThat(diagnosis).blamesExactly(6).hasFinding("data-imbalance");
        assertThat(diagnosis.culprit(6).cause()).contains(Cause.DATA_LOADING);
        assertThat(diagnosis.culprit(6).confidence()).isEqualTo(Confidence.CONFIRMED);
    }

    @Test
    void shapesShowThatARankHasMoreWork() {
        Diagnosis diagnosis = new Toy(4)
                .slow(1, 1.3)
                .shapes((rank, step, block) -> rank == 1 ? 1300 : 1000)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.DATA_IMBALANCE);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(diagnosis.findings().get(0).summary()).contains("more of it on rank 1");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(18, within(0.5));
    }

    @Test
    void messageSizesShowItToo() {
        Diagnosis diagnosis = new Toy(8)
                .groupsOf(2)
                .work((rank, step, block) -> rank < 2 ? 1.3 : 1)
                .bytes((rank, step, block) -> rank < 2 ? 1300 : 1000)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.DATA_IMBALANCE);
        assertThat(diagnosis.findings().get(0).summary()).contains("ranks 0-1");
    }

    @Test
    void equalShapesExcuseNothing() {
        assertThat(new Toy(4).slow(1, 1.3).shapes((rank, step, block) -> 1000).diagnose())
                .blamesExactly(1);
    }

    @Test
    void slightlyLargerShapesExcuseLittle() {
        assertThat(new Toy(4)
                        .slow(1, 1.3)
                        .shapes((rank, step, block) -> rank == 1 ? 1050 : 1000)
                        .diagnose())
                .blamesExactly(1);
    }

    @Test
    void aHotExpertIsNotBlamed() {
        Diagnosis diagnosis = experts((rank, step, block) -> rank == 2 ? 2 : 1).diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.EXPERT_IMBALANCE);
        assertThat(diagnosis).hasFinding("expert-imbalance", 2);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(52.5, within(1.0));
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("works 52"));
    }

    @Test
    void aHotExpertThatAveragesOutIsFound() {
        Diagnosis diagnosis =
                experts((rank, step, block) -> rank == block % 4 ? 2 : 1).diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.EXPERT_IMBALANCE);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(52.5, within(1.0));
    }

    @Test
    void aFewMoreTokensAreNoImbalance() {
        assertThat(experts((rank, step, block) -> rank == block % 4 ? 1.07 : 1).diagnose())
                .isHealthy();
    }

    @Test
    void someMoreAre() {
        assertThat(experts((rank, step, block) -> rank == block % 4 ? 1.11 : 1).diagnose())
                .hasFinding("expert-imbalance");
    }

    @Test
    void anExpertWithLessThanHalfOfTheWorstExcessIsNotNamed() {
        assertThat(experts((rank, step, block) -> rank == (block < 7 ? 2 : 3) ? 2 : 1)
                        .diagnose())
                .hasFinding("expert-imbalance", 2);
    }

    @Test
    void aSlowDeviceIsFoundBesideAHotExpert() {
        Toy.Cells load = (rank, step, block) -> rank == 2 ? 2 : 1;
        assertThat(experts(load)
                        .work((rank, step, block) ->
                                (block == 0 ? 1 : load.at(rank, step, block)) * (rank == 0 ? 1.3 : 1))
                        .diagnose())
                .blamesExactly(0)
                .hasFinding("expert-imbalance", 2);
    }

    @Test
    void tokensExcuseNoMoreThanTheirShare() {
        assertThat(experts((rank, step, block) -> rank == 2 ? 1.3 : 1)
                        .slow(2, 2)
                        .diagnose())
                .blamesExactly(2);
    }

    @Test
    void loadersThatLagInTurnAreAnImbalance() {
        Diagnosis diagnosis = new Toy(4)
                .idle(Toy.LOADER, (rank, step, block) -> block == 0 && rank == step % 4 ? 8 : 0)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.DATA_IMBALANCE);
        assertThat(diagnosis.findings().get(0).summary()).contains("wait for data in turn");
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(6, within(0.5));
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("waits 6"));
    }

    @Test
    void loadersThatLagLittleAreNot() {
        assertThat(new Toy(4)
                        .idle(Toy.LOADER, (rank, step, block) -> block == 0 && rank == step % 4 ? 5 : 0)
                        .diagnose())
                .isHealthy();
    }

    @Test
    void onACpuLoadersLagInTurnToo() {
        Diagnosis diagnosis = new Toy(4)
                .onCpu()
                .idle(Toy.LOADER, (rank, step, block) -> block == 0 && rank == step % 4 ? 12 : 0)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.DATA_IMBALANCE);
        assertThat(diagnosis.findings().get(0).summary()).contains("wait for data in turn");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(9, within(0.5));
    }

    @Test
    void otherPausesInTurnAreNotPutDownToData() {
        assertThat(new Toy(4)
                        .idle("Python GC", (rank, step, block) -> block == 0 && rank == step % 4 ? 12 : 0)
                        .diagnose())
                .hasNoFinding("data-imbalance");
    }

    @Test
    void onACpuGapsThatVaryAreNotPutDownToData() {
        assertThat(new Toy(8)
                        .onCpu()
                        .meetingOnce()
                        .steps(20)
                        .work((rank, step, block) -> 0.2)
                        .idle("", (rank, step, block) -> 8 * length(rank, step, 0.15))
                        .diagnose()
                        .findings())
                .isEmpty();
    }

    @Test
    void withoutSizesAHotExpertShowsInItsKernels() {
        Diagnosis diagnosis = exchanging(1).diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.EXPERT_IMBALANCE);
        assertThat(diagnosis.findings().get(0).summary()).contains("only some kernels take longer on rank 2");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(15, within(0.5));
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("(18%)"));
    }

    @Test
    void aDeviceThatSlowsTheOtherKernelsTooIsBlamed() {
        assertThat(exchanging(1.1).diagnose()).blamesExactly(2);
    }

    @Test
    void withoutAllToAllsItIsBlamedAnyway() {
        assertThat(exchanging(1).calling("allReduce").diagnose()).blamesExactly(2);
    }

    @Test
    void shapesExcuseARankWithoutStepMarks() {
        Diagnosis diagnosis = new Toy(4)
                .marked(step -> false)
                .slow(1, 1.3)
                .shapes((rank, step, block) -> rank == 1 ? 1200 : 1000)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.DATA_IMBALANCE);
        assertThat(diagnosis.findings().get(0).summary()).contains("Work varies by 30%");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(2.25, within(0.1));
    }

    @Test
    void smallShapesDoNotExcuseItThere() {
        assertThat(new Toy(4)
                        .marked(step -> false)
                        .slow(1, 1.3)
                        .shapes((rank, step, block) -> rank == 1 ? 1100 : 1000)
                        .diagnose())
                .blamesExactly(1);
    }

    @Test
    void timeThatOutgrowsItsSizesIsPointedOut() {
        Diagnosis diagnosis = new Toy(4)
                .slow(1, 1.4)
                .shapes((rank, step, block) -> rank == 1 ? 1200 : 1000)
                .diagnose();
        assertThat(diagnosis.findings().get(0).evidence())
                .anyMatch(line -> line.contains("Time grows 2 times as fast"));
        assertThat(diagnosis.findings().get(0).summary()).contains("Work varies by 16%");
    }

    @Test
    void aRankThatAllSizesShowBusierAmidAllToAllsHasAHotExpert() {
        assertThat(new Toy(4)
                        .calling("allToAll")
                        .slow(1, 1.3)
                        .shapes((rank, step, block) -> rank == 1 ? 1300 : 1000)
                        .diagnose())
                .hasFinding("expert-imbalance", 1)
                .hasNoFinding("data-imbalance");
    }

    @Test
    void aLoaderThatAllShareDoesNotAddToTheImbalance() {
        Diagnosis diagnosis = new Toy(4)
                .idle(Toy.LOADER, (rank, step, block) -> block != 0 ? 0 : rank == step % 4 ? 28 : 20)
                .diagnose();
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("waits 6"));
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(6, within(0.5));
    }

    @Test
    void onACpuOperatorsThatVaryAreAnImbalance() {
        assertThat(lengths(0.1).onCpu().idle("", (rank, step, block) -> 3).diagnose())
                .hasFinding("data-imbalance");
    }

    @Test
    void eveningOutKeepsOverlappedCallsWhereTheyAre() {
        Cluster even = Cluster.of(1, 1, 8)
                .overlap()
                .hostsAhead(1)
                .layers(8)
                .microBatches(1)
                .noise(0)
                .steps(30);
        Diagnosis diagnosis =
                SlowRanks.in(even.varyingLengths(0.15).simulate().profile()).diagnose();
        double compute = diagnosis.rankTimes().values().stream()
                .mapToLong(time -> time.compute().orElseThrow().toNanos())
                .average()
                .orElseThrow();
        long evenStep = even.simulate().stepTime().toNanos() + Math.round(compute) - 49_000_000;
        assertThat(diagnosis
                        .stepTime()
                        .orElseThrow()
                        .minus(diagnosis.jointSaving().orElseThrow())
                        .toNanos())
                .isCloseTo(evenStep, within(250_000L));
    }

    /** Rank 2 takes half as long again in every second block, and {@code factor} times as long in the others. */
    private static Toy exchanging(double factor) {
        return new Toy(4)
                .calling("allToAll")
                .alternatingKernels()
                .work((rank, step, block) -> rank != 2 ? 1 : block % 2 == 1 ? 1.5 : factor);
    }
}
