package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rankscope.testkit.Cluster;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The replay against a rerun without the fault. */
class SavingsTest {
    private static Diagnosis diagnose(Cluster cluster) {
        return SlowRanks.in(cluster.simulate().profile()).diagnose();
    }

    private static long truth(Cluster cluster) {
        return cluster.simulate()
                .stepTime()
                .minus(cluster.withoutFaults().simulate().stepTime())
                .toNanos();
    }

    static Stream<Cluster> faults() {
        Cluster job = Cluster.of(2, 1, 4).hostsAhead(1).clockOffsets(Duration.ofSeconds(1));
        return Stream.of(
                        job.overlap(),
                        job.prefetching(),
                        job.ring(4),
                        job.experts(),
                        Cluster.of(1, 4, 2).hostsAhead(1).microBatches(6),
                        Cluster.of(1, 3, 2).schedule(Cluster.Schedule.GPIPE))
                .flatMap(each -> Stream.of(
                        each.slowRank(3, 1.3),
                        each.slowRank(3, 1.3).steps(1),
                        each.slowInput(1, Duration.ofMillis(300))));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void savingsUnderOverlapAreWithinATenth(Cluster cluster) {
        assertThat(diagnose(cluster).jointSaving().orElseThrow().toNanos())
                .isCloseTo(truth(cluster), withinPercentage(10));
    }

    @Test
    void aFasterDeviceStillWaitsForItsHost() {
        Cluster bound = Cluster.of(4, 1, 1)
                .hostsAhead(0)
                .launchTime(Duration.ofMillis(2))
                .slowRank(1, 2);
        assertThat(truth(bound)).isLessThan(truth(bound.launchTime(Duration.ofNanos(10_000))) * 3 / 4);
        assertThat(diagnose(bound).jointSaving().orElseThrow().toNanos()).isCloseTo(truth(bound), withinPercentage(15));
    }

    @Test
    void aLinkThatComputeHidesCostsOnlyWhatIsExposed() {
        Cluster slow = Cluster.of(2, 1, 4).overlap().hostsAhead(1).slowLink(1, 4);
        assertThat(diagnose(slow).jointSaving().orElseThrow().toNanos()).isCloseTo(truth(slow), withinPercentage(5));
    }

    @Test
    void aStreamKeepsItsOrder() {
        Cluster slow = Cluster.of(2, 1, 4)
                .prefetching()
                .hostsAhead(1)
                .slowLink(1, 8)
                .slowLink(0, 8)
                .slowRank(2, 1.6);
        assertThat(diagnose(slow).jointSaving().orElseThrow().toNanos())
                .isCloseTo(
                        slow.simulate()
                                .stepTime()
                                .minus(Cluster.of(2, 1, 4)
                                        .prefetching()
                                        .hostsAhead(1)
                                        .slowLink(1, 8)
                                        .slowLink(0, 8)
                                        .simulate()
                                        .stepTime())
                                .toNanos(),
                        within(1_500_000L));
    }

    @Test
    void theJointSavingIsNeverBelowAPart() {
        Diagnosis diagnosis = diagnose(Cluster.of(1, 2, 4)
                .varyingLengths(0.15)
                .steps(20)
                .slowRank(1, 1.5)
                .heavyStage(1, 1.2));
        assertThat(diagnosis.findings())
                .hasSizeGreaterThan(1)
                .allMatch(finding -> finding.savedPerStep()
                                .orElseThrow()
                                .compareTo(diagnosis.jointSaving().orElseThrow())
                        <= 0);
    }

    @Test
    void aReplayOfUnknownPartnersIsWithheld() {
        assertThat(diagnose(Cluster.of(2, 3, 2).slowRank(0, 1.3).missing(5)))
                .blamesExactly(0)
                .hasWarning("other end is not known");
    }

    @Test
    void aReplayNeedsAStepThatAllRanksHave() {
        assertThat(new Toy(8)
                        .slow(1, 1.3)
                        .losing((rank, step, block) -> rank == 2 + step % 5 && block == 3 ? 1 : 0)
                        .diagnose())
                .blamesExactly(1)
                .hasWarning("no step is complete on every rank");
    }

    @Test
    void stepsThatDoNotAdjoinAreReplayedApart() {
        Diagnosis diagnosis =
                new Toy(4).slow(1, 1.3).marked(step -> step % 3 != 1).diagnose();
        assertThat(Toy.savedMillis(diagnosis)).isCloseTo(24, within(0.5));
    }
}
