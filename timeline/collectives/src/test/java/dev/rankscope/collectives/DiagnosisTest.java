package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Link;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Clusters;
import dev.rankscope.testkit.Simulation;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DiagnosisTest {
    private static final Cluster JOB = Cluster.of(4, 2, 4).seed(1).clockOffsets(Duration.ofSeconds(1));

    private static Diagnosis diagnose(Cluster cluster) {
        return SlowRanks.in(cluster.simulate().profile()).diagnose();
    }

    static Stream<Cluster> recordings() {
        return Stream.of(
                JOB,
                JOB.overlap().batchedSends(),
                JOB.hostsAhead(1).prefetching(),
                JOB.withoutCompute().withoutMetadata(),
                JOB.withoutCompute().overlap().schedule(Cluster.Schedule.GPIPE));
    }

    /** A fault, the ranks that are to blame for it, and the finding that names it, if it is another. */
    record Planted(
            String name, UnaryOperator<Cluster> plant, List<Integer> culprits, String kind, List<Integer> ranks) {
        Planted(String name, UnaryOperator<Cluster> plant, List<Integer> culprits, String kind, int... ranks) {
            this(name, plant, culprits, kind, Ints.asList(ranks));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Arguments> faults() {
        List<Planted> faults = List.of(
                new Planted("nothing", job -> job, List.of(), ""),
                new Planted("noise", job -> job.noise(0.05).spikes(0.05, Duration.ofMillis(10)), List.of(), ""),
                new Planted("a slow rank", job -> job.slowRank(5, 1.05), List.of(5), "slow-rank", 5),
                new Planted("two slow steps", job -> job.slowRank(5, 1.3, 3, 8), List.of(5), "slow-rank", 5),
                new Planted("one slow step", job -> job.slowRank(5, 1.5, 3), List.of(), "stall", 5),
                new Planted(
                        "three slow ranks",
                        job -> job.slowRank(4, 1.2).slowRank(5, 1.2).slowRank(9, 1.1),
                        List.of(4, 5, 9),
                        ""),
                new Planted(
                        "a slow host",
                        job -> job.slowHost(1, 1.2),
                        List.of(8, 9, 10, 11, 12, 13, 14, 15),
                        "slow-host",
                        IntStream.range(8, 16).toArray()),
                new Planted("a slow link", job -> job.slowLink(5, 4), List.of(), "slow-link", 1, 5, 9, 13),
                new Planted(
                        "absent bystanders", job -> job.slowRank(5, 1.2).missing(4, 30), List.of(5), "slow-rank", 5),
                new Planted("an absent culprit", job -> job.slowRank(5, 1.2).missing(5), List.of(), "absent-rank", 5),
                new Planted(
                        "short captures",
                        job -> job.startsLate(3, 25).stopsEarly(20, 9).restartsSequences(),
                        List.of(),
                        ""),
                new Planted(
                        "a heavy stage",
                        job -> job.heavyStage(1, 1.3),
                        List.of(),
                        "stage-imbalance",
                        IntStream.range(16, 32).toArray()),
                new Planted(
                        "varying lengths",
                        job -> job.varyingLengths(0.2),
                        List.of(),
                        "data-imbalance",
                        IntStream.range(0, 32).toArray()));
        return recordings().flatMap(job -> faults.stream().map(fault -> Arguments.of(fault, job)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultGetsItsOwnFinding(Planted fault, Cluster job) {
        Diagnosis diagnosis = diagnose(fault.plant.apply(job));
        assertThat(diagnosis.culprits()).containsExactlyElementsOf(fault.culprits);
        assertThat(diagnosis.findings()).extracting(Finding::kind).isSubsetOf(fault.kind, "stall", "slow-rank");
        if (!fault.kind.isEmpty()) {
            assertThat(diagnosis.findings(fault.kind).get(0).ranks()).containsExactlyElementsOf(fault.ranks);
        }
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void savingsAgreeWithARerun(Cluster job) {
        Cluster slowed = job.slowRank(4, 1.4).slowRank(5, 1.4);
        Diagnosis diagnosis = diagnose(slowed);
        long saved =
                slowed.simulate().stepTime().minus(job.simulate().stepTime()).toNanos();
        assertThat(diagnosis.jointSaving().orElseThrow().toNanos()).isCloseTo(saved, withinPercentage(10));
        assertThat(diagnosis.findings())
                .allMatch(finding -> finding.savedPerStep().orElseThrow().toNanos() < saved / 10);
    }

    @Test
    void aFindingSaysWhereTheTimeWentAndWhoWaited() {
        Cluster job = Cluster.of(2, 1, 2);
        Finding kernels = diagnose(job.slowRank(1, 1.2)).findings().get(0);
        assertThat(kernels.details())
                .containsAllEntriesOf(Map.of(
                        "confidence",
                        "confirmed",
                        "cause",
                        "kernels",
                        "victims",
                        List.of(0, 2, 3),
                        "hosts",
                        List.of("node0")));
        assertThat(kernels.evidence()).anyMatch(line -> line.contains("gemm_backward +"));
        assertThat(diagnose(job.slowInput(1, Duration.ofMillis(9)))
                        .findings()
                        .get(0)
                        .details())
                .containsEntry("cause", "data-loading");
        assertThat(diagnose(job.slowRank(1, 1.2).withoutCompute())
                        .findings()
                        .get(0)
                        .details())
                .containsEntry("confidence", "likely");
    }

    /** Eight ranks in a ring, with ten steps of 100 ms of compute and one all-reduce. */
    private static Profile.Builder ring(BiPredicate<Integer, Integer> hasKernels, IntToLongFunction firstArrival) {
        Profile.Builder builder = Profile.builder();
        for (int rank = 0; rank < 8; rank++) {
            for (int step = 0; step < 10; step++) {
                long start = 1_000_000_000L + step * 130_000_000L;
                builder.rank(rank)
                        .step(step, start, start + 130_000_000)
                        .call(
                                CallKind.of("allReduce").inGroup("dp"),
                                start + 100_000_000 + (step == 0 ? firstArrival.applyAsLong(rank) : 0),
                                start + 130_000_000);
                builder.rank(rank).kernel("first", start, start + 50_000_000);
                if (hasKernels.test(rank, step)) {
                    builder.rank(rank).kernel("second", start + 50_000_000, start + 100_000_000);
                }
            }
        }
        return builder;
    }

    @Test
    void inASingleGroupAnAbsentCulpritIsToldFromAnAbsentBystander() {
        Cluster group = Cluster.of(8, 1, 1).withoutCompute();
        assertThat(diagnose(group.slowRank(3, 1.2).missing(3)))
                .blamesNobody()
                .hasFinding("absent-rank", 3)
                .hasWarning("withheld");
        assertThat(diagnose(group.missing(3))).isHealthy();
        assertThat(diagnose(Cluster.of(1, 1, 8).slowRank(3, 1.2).missing(3)).verdict())
                .isNotEqualTo(Optional.of(Verdict.HEALTHY));
    }

    @Test
    void damageNeverCreatesACulprit() {
        assertThat(SlowRanks.in(ring((rank, step) -> rank > 3 || step > 6, rank -> 0)
                                .build())
                        .diagnose())
                .blamesNobody();
        assertThat(SlowRanks.in(ring((rank, step) -> rank != 2, rank -> 0).build())
                        .diagnose())
                .blamesNobody();
        assertThat(SlowRanks.in(ring((rank, step) -> true, rank -> rank == 3 ? 29_000_000 : 0)
                                .build())
                        .diagnose())
                .blamesNobody();
    }

    @Test
    void measuredBandwidthShowsTheSlowLinkOfASingleRing() {
        Profile.Builder builder = ring((rank, step) -> true, rank -> 0);
        IntStream.range(0, 8)
                .forEach(rank -> builder.rank(rank)
                        .link(new Link(
                                "dp",
                                rank,
                                (rank + 1) % 8,
                                "RDMA",
                                2_000_000_000,
                                rank == 5 ? 300_000_000 : 100_000_000)));
        Diagnosis diagnosis = SlowRanks.in(builder.build()).diagnose();
        assertThat(diagnosis).blamesNobody().hasFinding("slow-link", 5, 6);
        assertThat(diagnosis.jointSaving().orElseThrow()).isCloseTo(Duration.ofMillis(20), Duration.ofMillis(1));
        assertThat(CommStats.of(builder.build())
                        .links()
                        .table("link_bandwidth")
                        .row(0)
                        .getDouble("gbPerS"))
                .isEqualTo(20);
    }

    @Test
    void tooLittleDataIsNeverHealthy() {
        for (Cluster cluster : List.of(Cluster.of(1, 1, 1), Cluster.of(1, 1, 2).missing(1))) {
            assertThat(diagnose(cluster)).hasVerdict(Verdict.INCONCLUSIVE);
        }
        assertThat(SlowRanks.in(JOB.simulate().profile()).steps(50, 60).diagnose())
                .hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(diagnose(JOB).detectableSlowdown().orElseThrow()).isBetween(0.029, 0.05);
    }

    @Test
    void stepsCanBeChosen() {
        SlowRanks query =
                SlowRanks.in(JOB.slowRank(5, 1.2, 1, 2, 3, 4).simulate().profile());
        assertThat(query.steps(1, 4).diagnose()).blamesExactly(5);
        assertThat(query.steps(5, 10).diagnose()).isHealthy();
    }

    @Test
    void aBaselineShowsASlowdownThatAllShare() {
        Cluster job = Cluster.of(2, 1, 4);
        SlowRanks slowed = SlowRanks.in(job.slowHost(0, 1.2).simulate().profile());
        Profile good = job.seed(2).simulate().profile();
        assertThat(slowed.diagnose()).isHealthy();
        assertThat(slowed.against(good).diagnose()).hasFinding("regression").blamesNobody();
        assertThat(slowed.against(good)
                        .diagnose()
                        .table("baseline_changes")
                        .head(3)
                        .rows()
                        .map(row -> row.getString("name")))
                .containsExactly("own time", "gemm_backward", "gemm_forward");
        assertThat(SlowRanks.in(job.simulate().profile()).against(good).diagnose())
                .isHealthy();
    }

    @Test
    void filesGiveTheAnswerOfMemory(@TempDir Path folder) {
        Simulation run = Cluster.of(2, 3, 2).slowRank(5, 1.2).simulate();
        Diagnosis expected = SlowRanks.in(run.profile()).diagnose();
        for (Path written :
                List.of(run.writeAscend(folder.resolve("ascend")), run.writeKineto(folder.resolve("kineto")))) {
            assertThat(SlowRanks.in(Profile.open(written)).diagnose().findings())
                    .isEqualTo(expected.findings());
        }
        Path unnamed = Cluster.of(2, 1, 4)
                .withoutMetadata()
                .slowRank(5, 1.2)
                .simulate()
                .writeKineto(folder.resolve("unnamed"));
        assertThat(SlowRanks.in(Profile.open(unnamed)).diagnose())
                .blamesExactly(5)
                .hasWarning("6 groups had to be inferred");
        Path piped = Cluster.of(2, 3, 2)
                .batchedSends()
                .withoutMetadata()
                .slowRank(5, 1.2)
                .simulate()
                .writeKineto(folder.resolve("piped"));
        assertThat(SlowRanks.in(Profile.open(piped)).diagnose())
                .blamesExactly(5)
                .hasWarning("13 groups had to be inferred");
    }

    @Provide
    Arbitrary<Cluster> slowed() {
        return Clusters.withSlowRank(16);
    }

    @Property(seed = "5", tries = 25)
    void resultsDependOnNeitherOrderNorThreadsNorClocks(@ForAll("slowed") Cluster cluster) {
        Profile plain = cluster.clockOffsets(Duration.ZERO).simulate().profile();
        List<RankData> shifted = cluster.clockOffsets(Duration.ofHours(1))
                .simulate()
                .profile()
                .load(Needs.ALL)
                .list();
        Profile other = Profile.from(
                        "reversed",
                        1,
                        (captures, needs, reading) -> List.of(
                                Capture.Outcome.of(ImmutableList.copyOf(shifted).reverse())))
                .executor(task -> {});
        assertThat(SlowRanks.in(plain).diagnose())
                .blamesExactly(cluster.simulate().slowRanks());
        assertThat(SlowRanks.in(other).diagnose().findings())
                .isEqualTo(SlowRanks.in(plain).diagnose().findings());
        assertThat(SlowRanks.in(other).vote().votes())
                .isEqualTo(SlowRanks.in(plain).vote().votes());
        assertThat(CommStats.of(other).summarize().tables())
                .isEqualTo(CommStats.of(plain).summarize().tables());
    }

    @Test
    void criticalValuesAreStudents() {
        assertThat(Samples.critical(0.025, 1)).isCloseTo(12.706, within(0.001));
        assertThat(Samples.critical(0.005, 10)).isCloseTo(3.169, within(0.001));
        assertThat(Samples.critical(0.005, 5)).isCloseTo(4.032, within(0.001));
    }

    @Test
    void oneDiagnosisStartsNoMoreThreadsThanItMay() {
        Profile profile =
                Cluster.of(2, 2, 4).slowRank(5, 1.3).simulate().profile().parallelism(4);
        long before = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
        assertThat(SlowRanks.in(profile).diagnose().culprits()).containsExactly(5);
        assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - before)
                .isBetween(1L, 3L);
    }

    @Test
    void filesOfAGpuJobGiveTheAnswerOfMemory(@TempDir Path folder) {
        Simulation run = Cluster.of(2, 1, 4)
                .hostsAhead(1)
                .prefetching()
                .ring(2)
                .hotExpert(1, 2)
                .slowRank(5, 1.3)
                .simulate();
        assertThat(SlowRanks.in(Profile.open(run.writeAscend(folder.resolve("ascend"))))
                        .diagnose()
                        .stepTime())
                .isEqualTo(SlowRanks.in(run.profile()).diagnose().stepTime());
        Diagnosis fromFiles = SlowRanks.in(Profile.open(run.writeKineto(folder.resolve("kineto"))))
                .diagnose();
        assertThat(fromFiles).blamesExactly(5).hasFinding("expert-imbalance", 2, 3);
        assertThat(fromFiles.jointSaving().orElseThrow())
                .isCloseTo(SlowRanks.in(run.profile()).diagnose().jointSaving().orElseThrow(), Duration.ofMillis(1));
    }
}
