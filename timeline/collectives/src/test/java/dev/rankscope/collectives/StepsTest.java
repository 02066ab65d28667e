package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rankscope.core.Verdict;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Steps as jobs have them. */
class StepsTest {
    private static Diagnosis diagnose(Cluster cluster) {
        return SlowRanks.in(cluster.simulate().profile()).diagnose();
    }

    @Test
    void oneStepClearsEqualDevices() {
        Diagnosis diagnosis = new Toy(8).steps(1).diagnose();
        assertThat(diagnosis).isHealthy();
        assertThat(diagnosis.summary()).contains("One step cannot tell what lasts from what passes");
    }

    @Test
    void oneStepOfManyPeersShowsFivePercent() {
        Diagnosis diagnosis = new Toy(8).steps(1).slow(2, 1.05).diagnose();
        assertThat(diagnosis).blamesExactly(2);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(4, within(0.5));
    }

    @Test
    void oneStepOfFewPeersDoesNotShowEight() {
        assertThat(new Toy(3).steps(1).slow(2, 1.08).diagnose()).blamesNobody();
    }

    @Test
    void oneStepOfFewPeersShowsTwelve() {
        assertThat(new Toy(3).steps(1).slow(2, 1.12).diagnose()).blamesExactly(2);
    }

    @Test
    void oneStepOnHostsDoesNotShowEighteen() {
        assertThat(new Toy(8).steps(1).onCpu().slow(2, 1.18).diagnose().culprits())
                .isEmpty();
    }

    @Test
    void oneStepOnHostsShowsTwentyTwo() {
        assertThat(new Toy(8).steps(1).onCpu().slow(2, 1.22).diagnose()).blamesExactly(2);
    }

    @Test
    void oneStepOfUnevenBatchesBlamesNobody() {
        Diagnosis diagnosis = new Toy(8)
                .steps(1)
                .meetingOnce()
                .work((rank, step, block) -> 1 + 0.07 * rank)
                .diagnose();
        assertThat(diagnosis).blamesNobody();
        assertThat(diagnosis.verdict()).isNotEqualTo(Optional.of(Verdict.HEALTHY));
    }

    @Test
    void aPauseInOneStepIsAStall() {
        Diagnosis diagnosis = new Toy(8).steps(1).pause(Toy.LOADER, 2, 30).diagnose();
        assertThat(diagnosis).blamesNobody().hasFinding("stall", 2);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(30, within(0.5));
    }

    @Test
    void aHostThatIsSlowAllThroughOneStepIsBlamed() {
        assertThat(new Toy(8)
                        .steps(1)
                        .idle("", (rank, step, block) -> rank == 2 ? 4 : 0)
                        .diagnose())
                .blamesExactly(2);
    }

    @Test
    void aFirstStepThatIsSlowOnAllRanksIsLeftOut() {
        Diagnosis diagnosis = new Toy(4)
                .steps(3)
                .idle("", (rank, step, block) -> step + block == 0 ? 100 + 70 * rank : 0)
                .diagnose();
        assertThat(diagnosis).isHealthy().hasWarning("step 0 is left out");
        assertThat(diagnosis.stepTime().orElseThrow()).isCloseTo(Duration.ofMillis(88), Duration.ofMillis(1));
    }

    @Test
    void aFirstStepThatIsSlightlySlowStays() {
        assertThat(new Toy(4)
                        .idle("", (rank, step, block) -> step + block == 0 ? 18 : 0)
                        .diagnose())
                .hasNoWarnings();
    }

    @Test
    void aFirstStepThatIsSlowOnOneRankIsAStall() {
        assertThat(new Toy(4).pause("", 1, 100, 0).diagnose())
                .hasFinding("stall", 1)
                .hasNoWarnings();
    }

    @Test
    void aBacklogLengthensNoStep() {
        Simulation run = Cluster.of(1, 1, 4).hostsAhead(3).overlap().steps(2).simulate();
        Diagnosis diagnosis = SlowRanks.in(run.profile()).diagnose();
        assertThat(diagnosis).isHealthy().hasNoWarnings();
        assertThat(diagnosis.stepTime().orElseThrow().toNanos())
                .isCloseTo(run.stepTime().toNanos(), withinPercentage(1));
    }

    @Test
    void aLoaderThatAHostHidesCostsNothing() {
        assertThat(diagnose(Cluster.of(1, 1, 4).hostsAhead(1).slowInput(2, Duration.ofMillis(20))))
                .isHealthy();
    }

    @Test
    void repeatsStandInForMarks() {
        Diagnosis diagnosis = new Toy(4)
                .marked(step -> false)
                .work((rank, step, block) -> (block == 0 ? 3 : 1) * (rank == 1 ? 1.2 : 1))
                .diagnose();
        assertThat(diagnosis).blamesExactly(1).hasWarning("repeats of its work");
        assertThat(diagnosis.culprit(1).steps()).hasSize(10);
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(20, within(0.5));
    }

    @Test
    void aRunThatDoesNotRepeatIsOneStep() {
        Diagnosis diagnosis = new Toy(8)
                .steps(1)
                .marked(step -> false)
                .work((rank, step, block) -> 1 + block * block % 5)
                .pause("", 3, 90)
                .diagnose();
        assertThat(diagnosis).hasWarning("judged as one");
        assertThat(diagnosis.stepTime().orElseThrow()).isGreaterThan(Duration.ofMillis(200));
    }

    @Test
    void stepsWithoutCallsAreWhole() {
        Diagnosis diagnosis = new Toy(4)
                .steps(12)
                .meetingIn(step -> step % 4 == 3)
                .slow(1, 1.2)
                .diagnose();
        assertThat(diagnosis).blamesExactly(1).hasNoWarnings();
        assertThat(diagnosis.culprit(1).steps()).hasSize(12);
    }
}
