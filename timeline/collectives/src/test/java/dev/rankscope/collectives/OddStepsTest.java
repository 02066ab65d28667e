package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Verdict;
import org.junit.jupiter.api.Test;

/** Stalls, and slowdowns that come again. */
class OddStepsTest {

    @Test
    void aPauseOfLessThanATenthIsNoStall() {
        assertThat(new Toy(4).pause("", 1, 7, 4).diagnose().findings()).isEmpty();
    }

    @Test
    void aPauseOfMoreIsAStallThatCostsLittle() {
        Diagnosis diagnosis = new Toy(4).pause("Python GC", 1, 9, 4).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.HEALTHY).hasFinding("stall", 1);
        assertThat(diagnosis.faults().get(0).steps()).containsExactly(4);
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("Step 4: rank 1 lost"));
        assertThat(diagnosis.findings().get(0).evidence())
                .anyMatch(line -> line.contains("because of garbage collection"));
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(0.9, within(0.1));
    }

    @Test
    void stallsThatCostLessThanATwentiethLeaveARunHealthy() {
        assertThat(new Toy(4).pause("", 1, 42, 4).diagnose()).hasVerdict(Verdict.HEALTHY);
    }

    @Test
    void stallsThatCostMoreAreAProblem() {
        assertThat(new Toy(4).pause("", 1, 52, 4).diagnose())
                .hasVerdict(Verdict.PROBLEMS)
                .blamesNobody();
    }

    @Test
    void aStallInKernelsSaysSo() {
        Diagnosis diagnosis = new Toy(4)
                .work((rank, step, block) -> rank == 1 && step == 4 ? 1.5 : 1)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.STALL);
        assertThat(diagnosis.findings().get(0).evidence()).anyMatch(line -> line.contains("in its kernels"));
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(4, within(0.5));
    }

    @Test
    void theLongestStallComesFirst() {
        Diagnosis diagnosis = new Toy(4)
                .idle("", (rank, step, block) -> block == 0 && step == 2 * rank + 1 && rank < 2 ? 20 + 30 * rank : 0)
                .diagnose();
        assertThat(diagnosis.findings().get(0).summary()).contains("2 one-off stalls on ranks 0-1, of up to 50");
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(7, within(0.5));
    }

    @Test
    void twoPausesOnOneRankAreNeitherBlamedNorCleared() {
        Diagnosis diagnosis = new Toy(4).pause("", 1, 15, 2, 7).diagnose();
        assertThat(diagnosis).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnosis.summary()).contains("only rank 1 stalls");
    }

    @Test
    void twoCheapPausesAreCleared() {
        assertThat(new Toy(4).steps(30).pause("", 1, 15, 2, 7).diagnose()).hasVerdict(Verdict.HEALTHY);
    }

    @Test
    void twoStepsThatAreSlowThroughoutAreBlamed() {
        Diagnosis diagnosis = new Toy(4)
                .work((rank, step, block) -> rank == 1 && step % 5 == 2 ? 1.3 : 1)
                .diagnose();
        assertThat(diagnosis.culprit(1).cause()).contains(Cause.KERNELS);
        assertThat(diagnosis.culprit(1).confidence()).isEqualTo(Confidence.CONFIRMED);
        assertThat(diagnosis.culprit(1).steps()).containsExactly(2, 7);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(4.8, within(0.5));
    }

    @Test
    void twoSuchStepsInAHundredAreStalls() {
        assertThat(new Toy(4)
                        .steps(100)
                        .work((rank, step, block) -> rank == 1 && step % 50 == 2 ? 1.3 : 1)
                        .diagnose())
                .blamesNobody()
                .hasFinding("stall", 1);
    }

    @Test
    void threeIrregularPausesMayBeChance() {
        assertThat(new Toy(4).pause("", 1, 40, 1, 3, 8).diagnose()).blamesNobody();
    }

    @Test
    void threeRegularPausesAreAHabit() {
        Diagnosis diagnosis = new Toy(4).pause("", 1, 40, 2, 5, 8).diagnose();
        assertThat(diagnosis).blamesExactly(1);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(12, within(0.5));
    }

    @Test
    void threeWaitsForDataAreAHabit() {
        assertThat(new Toy(4).pause(Toy.LOADER, 1, 40, 1, 3, 8).diagnose()).blamesExactly(1);
    }

    @Test
    void threePausesOnOneOfManyRanksAreNoChance() {
        assertThat(new Toy(32).pause("", 1, 40, 1, 3, 8).diagnose()).blamesExactly(1);
    }

    @Test
    void aHabitThatOthersShareIsNobodysFault() {
        assertThat(new Toy(4)
                        .idle(
                                "",
                                (rank, step, block) ->
                                        block == 0 && (rank == 1 ? step % 3 == 2 : step == 3 * rank) ? 40 : 0)
                        .diagnose())
                .blamesNobody();
    }

    @Test
    void aBurstOfPausesIsOneEvent() {
        assertThat(new Toy(32)
                        .steps(20)
                        .idle(
                                "",
                                (rank, step, block) ->
                                        block == 0 && (rank == 1 ? step >= 4 && step < 8 : rank == 5 && step == 15)
                                                ? 40
                                                : 0)
                        .diagnose())
                .blamesNobody();
    }

    @Test
    void ofTwoRanksTheOneThatIsSlowEveryOtherStepIsBlamed() {
        Diagnosis diagnosis = new Toy(2)
                .steps(16)
                .work((rank, step, block) -> rank == 1 && step % 2 == 0 ? 1.3 : 1)
                .diagnose();
        assertThat(diagnosis.faults()).extracting(Fault::kind).containsExactly(FindingKind.SLOW_RANK);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(12, within(0.5));
    }
}
