package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Track;
import dev.rankscope.testkit.Cluster;
import java.time.Duration;
import java.util.List;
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

    static Stream<Cluster> exactFaults() {
        Cluster job = Cluster.of(2, 1, 4)
                .hostsAhead(1)
                .noise(0)
                .layers(6)
                .microBatches(1)
                .steps(4)
                .clockOffsets(Duration.ofSeconds(1))
                .ranksPerHost(2);
        return Stream.of(
                job.overlap().slowInput(1, Duration.ofMillis(100)),
                job.prefetching().slowRank(3, 1.5),
                job.prefetching().slowInput(2, Duration.ofMillis(100)),
                job.overlap().slowRank(0, 1.5).slowRank(5, 1.2),
                Cluster.of(1, 3, 2).noise(0).microBatches(5).slowRank(2, 1.5),
                Cluster.of(1, 1, 8).noise(0).overlap().layers(8).microBatches(1).slowRank(2, 1.5));
    }

    @ParameterizedTest
    @MethodSource("exactFaults")
    void withoutNoiseTheReplayIsNearlyExact(Cluster cluster) {
        assertThat(diagnose(cluster).jointSaving().orElseThrow().toNanos())
                .isCloseTo(truth(cluster), withinPercentage(1));
    }

    /** Rank 0 computes for 30 ms and the others for 20. Three calls of 5 ms follow on one stream, which the others begin early. */
    @Test
    void queuedCallsOfSeveralTypesFollowEachOther() {
        Profile.Builder builder = Profile.builder();
        for (int step = 0; step < 4; step++) {
            long start = step * 45_000_000L;
            for (int rank = 0; rank < 4; rank++) {
                RankRecorder recorder = builder.rank(rank)
                        .step(step, start, start + 45_000_000)
                        .kernel("gemm", start, start + (rank == 0 ? 30_000_000 : 20_000_000));
                List<String> types = List.of("allGather", "reduceScatter", "allReduce");
                for (int call = 0; call < 3; call++) {
                    long end = start + 35_000_000 + call * 5_000_000L;
                    recorder.call(
                            CallKind.of(types.get(call)).inGroup("g" + call).on(new Track.DeviceStream(0, 20)),
                            call > 0 ? end - 4_999_000 : start + (rank == 0 ? 30_000_000 : 5_000_000),
                            end);
                }
            }
        }
        assertThat(Toy.savedMillis(SlowRanks.in(builder.build()).diagnose())).isCloseTo(10, within(0.01));
    }

    @Test
    void aLargeSteadyJobIsReplayedOnlyInPart() {
        Cluster slow = Cluster.of(8, 1, 8)
                .noise(0)
                .layers(32)
                .microBatches(8)
                .steps(14)
                .withoutCompute()
                .slowRank(3, 1.2)
                .slowRank(3, 2, 14);
        assertThat(diagnose(slow).jointSaving().orElseThrow().toNanos()).isCloseTo(307_200_000L, withinPercentage(1));
    }

    @Test
    void aFaultThatIsNotSteadyIsReplayedInEveryStep() {
        Cluster slow = Cluster.of(8, 1, 8)
                .noise(0)
                .layers(32)
                .microBatches(8)
                .steps(14)
                .withoutCompute()
                .slowRank(3, 2, 10, 11, 14);
        assertThat(diagnose(slow).jointSaving().orElseThrow().toNanos()).isCloseTo(truth(slow), withinPercentage(1));
    }

    @Test
    void aLateStartIsPartOfTheReplay() {
        assertThat(Toy.savedMillis(new Toy(8)
                        .noise(0)
                        .steps(1)
                        .slow(1, 1.5)
                        .startingLate(rank -> rank == 2 ? 4 : 0)
                        .diagnose()))
                .isCloseTo(36, within(0.01));
    }

    @Test
    void aSlowHostThatIsMendedNoLongerSetsThePace() {
        Cluster bound = Cluster.of(4, 1, 1).noise(0).hostsAhead(0).slowInput(1, Duration.ofMillis(30));
        assertThat(diagnose(bound).jointSaving().orElseThrow().toNanos()).isCloseTo(truth(bound), withinPercentage(1));
    }
}
