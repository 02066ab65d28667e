package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.FindingKind;
import org.junit.jupiter.api.Test;

class BaselineTest {
    private static Toy slower(double factor) {
        return new Toy(4).work((rank, step, block) -> factor);
    }

    private static Diagnosis against(Toy now, Toy before) {
        return SlowRanks.in(now.profile()).against(before.seed(2).profile()).diagnose();
    }

    @Test
    void twoPercentIsNoRegression() {
        assertThat(against(slower(1.02), new Toy(4))).isHealthy();
    }

    @Test
    void fivePercentIs() {
        Diagnosis diagnosis = against(slower(1.05), new Toy(4));
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.REGRESSION);
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(diagnosis.findings().get(0).summary()).contains("4.5% slower");
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("kernel gemm +4"));
    }

    @Test
    void stepsThatVaryHideIt() {
        assertThat(against(
                        new Toy(4)
                                .work((rank, step, block) -> 1.05 + 0.2 * (step % 3 - 1))
                                .steps(9),
                        new Toy(4)))
                .hasNoFinding("regression");
    }

    @Test
    void oneSlowRankIsNoRegression() {
        Diagnosis diagnosis = against(new Toy(4).slow(1, 1.3), new Toy(4));
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.SLOW_RANK);
    }

    @Test
    void slowerTransfersAreOne() {
        Diagnosis diagnosis = against(new Toy(4).transfer((rank, step, block) -> 2), new Toy(4));
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.REGRESSION);
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("transfer allReduce +8"));
    }

    @Test
    void withoutKernelsItIsOnlyLikely() {
        Diagnosis diagnosis = against(slower(1.2).withoutKernels(), new Toy(4).withoutKernels());
        assertThat(diagnosis.faults().get(0).confidence()).isEqualTo(Confidence.LIKELY);
    }

    @Test
    void itNeedsNoCollectives() {
        assertThat(against(new Toy(1).slow(0, 1.2).meetingIn(step -> false), new Toy(1).meetingIn(step -> false)))
                .hasFinding("regression");
    }

    @Test
    void otherHardwareIsNamed() {
        assertThat(against(
                        new Toy(4).each(rank -> rank.deviceModel("V100")),
                        new Toy(4).each(rank -> rank.deviceModel("A100"))))
                .hasWarning("V100 against A100");
    }

    @Test
    void anotherSizeIsNamed() {
        assertThat(against(new Toy(4), new Toy(8))).hasWarning("4 ranks against 8 ranks");
    }

    @Test
    void onlyWhatGrewNotablyIsListed() {
        Diagnosis diagnosis = against(
                new Toy(4).alternatingKernels().work((rank, step, block) -> block % 2 == 0 ? 1.005 : 1.3),
                new Toy(4).alternatingKernels());
        assertThat(diagnosis.findings().get(0).evidence())
                .anyMatch(line -> line.matches("What grew, per step: kernel experts \\+12[^;]*"));
        assertThat(diagnosis.faults().get(0).steps()).hasSize(10);
    }

    @Test
    void theBarIsAShareOfTheWholeStep() {
        assertThat(against(
                        slower(1.05).transfer((rank, step, block) -> 10),
                        new Toy(4).transfer((rank, step, block) -> 10)))
                .hasNoFinding("regression");
    }
}
