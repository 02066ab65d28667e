package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Verdict;
import dev.rankscope.testkit.Cluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StagesTest {
    private static final Cluster PIPELINE =
            Cluster.of(1, 4, 2).ranksPerHost(1).microBatches(8).noise(0.002);
    private static final Cluster LONE = Cluster.of(1, 4, 1).noise(0.002);

    private static Diagnosis against(Cluster now) {
        return SlowRanks.in(now.simulate().profile())
                .against(LONE.seed(9).simulate().profile())
                .diagnose();
    }

    private static Diagnosis diagnose(Cluster cluster) {
        return SlowRanks.in(cluster.simulate().profile()).diagnose();
    }

    @Test
    void aStageSevenPercentHeavierIsUsual() {
        assertThat(diagnose(PIPELINE.heavyStage(1, 1.065))).hasNoFinding("stage-imbalance");
    }

    @Test
    void aStageTenPercentHeavierIsReported() {
        Diagnosis diagnosis = diagnose(PIPELINE.heavyStage(1, 1.1));
        assertThat(diagnosis).blamesNobody().hasFinding("stage-imbalance", 2, 3);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(diagnosis.findings().get(0).summary()).contains("stage 1 (ranks 2-3) works 10");
        assertThat(Toy.savedMillis(diagnosis)).isPositive();
    }

    @Test
    void theSavingSpreadsTheSameWork() {
        Cluster even = PIPELINE.heavyStage(0, 1.1)
                .heavyStage(1, 1.1)
                .heavyStage(2, 1.1)
                .heavyStage(3, 1.1);
        Cluster heavy = PIPELINE.heavyStage(3, 1.4);
        assertThat(diagnose(heavy).jointSaving().orElseThrow().toNanos())
                .isCloseTo(
                        heavy.simulate()
                                .stepTime()
                                .minus(even.simulate().stepTime())
                                .toNanos(),
                        withinPercentage(5));
    }

    @Test
    void stagesWithoutAReplicaAreNotCleared() {
        Diagnosis diagnosis = diagnose(LONE);
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("have no replica");
    }

    @Test
    void aHeavyStageWithoutAReplicaMayBeASlowMachine() {
        Diagnosis diagnosis = diagnose(LONE.slowRank(1, 1.3));
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.STAGE_IMBALANCE);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.LIKELY);
        assertThat(diagnosis.findings().get(0).evidence())
                .anyMatch(line -> line.contains("a baseline run tells them apart"));
    }

    @Test
    void aBaselineClearsThem() {
        assertThat(against(LONE)).isHealthy();
    }

    @Test
    void aBaselineNamesTheSlowMachine() {
        Diagnosis diagnosis = against(LONE.slowRank(1, 1.3));
        assertThat(diagnosis).blamesExactly(1).hasNoFinding("stage-imbalance");
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.KERNELS);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(diagnosis.culprit(1).finding().summary())
                .containsPattern("\\((29|30)%\\) more than in the baseline");
        assertThat(diagnosis.jointSaving().orElseThrow().toNanos())
                .isCloseTo(
                        LONE.slowRank(1, 1.3)
                                .simulate()
                                .stepTime()
                                .minus(LONE.simulate().stepTime())
                                .toNanos(),
                        withinPercentage(5));
    }

    @Test
    void fourPercentSinceTheBaselineIsUsual() {
        assertThat(against(LONE.slowRank(1, 1.04))).blamesNobody();
    }

    @Test
    void sixPercentIsNot() {
        assertThat(against(LONE.slowRank(1, 1.06))).blamesExactly(1);
    }

    @Test
    void replicasThatAllSlowedHaveMoreWork() {
        assertThat(SlowRanks.in(PIPELINE.heavyStage(1, 1.3).simulate().profile())
                        .against(PIPELINE.simulate().profile())
                        .diagnose())
                .blamesNobody()
                .hasFinding("stage-imbalance");
    }

    @Test
    void aLoneStageIsJudgedForItsHost() {
        Diagnosis diagnosis = diagnose(LONE.slowInput(0, Duration.ofMillis(30)));
        assertThat(diagnosis).blamesExactly(0);
        assertThat(diagnosis.culprit(0).cause()).contains(Cause.DATA_LOADING);
        assertThat(diagnosis.culprit(0).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(diagnosis.findings().get(0).summary()).contains("more than other stages");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(30, within(1.5));
    }

    @Test
    void aLoneStageMayLoadALittle() {
        assertThat(diagnose(LONE.slowInput(0, Duration.ofMillis(4))).culprits()).isEmpty();
    }

    @Test
    void aLittleMoreIsBlamed() {
        assertThat(diagnose(LONE.slowInput(0, Duration.ofMillis(7)))).blamesExactly(0);
    }

    @Test
    void replicasThatAllWaitForDataAreBlamedTogether() {
        assertThat(diagnose(PIPELINE.slowInput(0, Duration.ofMillis(60)).slowInput(1, Duration.ofMillis(60))))
                .blamesExactly(0, 1);
    }

    @Test
    void aRingIsNoPipeline() {
        Diagnosis diagnosis = diagnose(Cluster.of(1, 1, 4).ring(4).slowRank(2, 1.2));
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.SLOW_RANK);
        assertThat(diagnosis.rankTimes().get(2).stage()).isEmpty();
    }

    @Test
    void aHeavyStageIsSeenInEveryStep() {
        assertThat(diagnose(PIPELINE.heavyStage(1, 1.2)).faults().get(0).steps())
                .hasSize(10);
    }

    @Test
    void aSlowdownThatAllStagesShareBlamesNone() {
        Diagnosis diagnosis =
                against(LONE.slowRank(0, 1.2).slowRank(1, 1.2).slowRank(2, 1.2).slowRank(3, 1.2));
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.REGRESSION);
    }

    @Test
    void aSlowMachineIsFoundBesideIt() {
        Diagnosis diagnosis =
                against(LONE.slowRank(0, 1.2).slowRank(1, 1.2).slowRank(2, 1.56).slowRank(3, 1.2));
        assertThat(diagnosis).blamesExactly(2);
        assertThat(diagnosis.culprit(2).finding().summary())
                .containsPattern("\\((29|30)%\\) more than in the baseline, in 10 of 10 steps");
    }

    @Test
    void idleTimeThatAllStagesShareIsNoFault() {
        assertThat(diagnose(loading(20, 20, 20, 22)).culprits()).isEmpty();
    }

    @Test
    void theIdlestStageIsMeasuredAgainstTheUsualOne() {
        Diagnosis diagnosis = diagnose(loading(50, 20, 20, 20));
        assertThat(diagnosis).blamesExactly(0);
        assertThat(diagnosis.findings().get(0).summary()).contains("data: 30 ms");
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("+30 ms"));
    }

    @Test
    void aSlowRankInAnIdleStageIsReportedOnce() {
        assertThat(diagnose(PIPELINE.slowInput(0, Duration.ofMillis(160)).slowInput(1, Duration.ofMillis(60)))
                        .faults())
                .filteredOn(Fault::isCulprit)
                .hasSize(2);
    }

    @Test
    void aHeavyStageHoldsUpTheOthers() {
        assertThat(diagnose(PIPELINE.heavyStage(1, 1.4)).faults().get(0).victims())
                .contains(0, 4);
    }

    private static Cluster loading(int... millis) {
        Cluster cluster = LONE;
        for (int rank = 0; rank < millis.length; rank++) {
            cluster = cluster.slowInput(rank, Duration.ofMillis(millis[rank]));
        }
        return cluster;
    }
}
