package dev.rankscope.collectives;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Track;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FormatsAgreeTest {
    @TempDir
    Path folder;

    static Stream<Cluster> jobs() {
        Cluster job = Cluster.of(2, 2, 2).steps(5).hostsAhead(1).clockOffsets(Duration.ofSeconds(1));
        return Stream.of(
                job,
                job.slowRank(5, 1.2),
                job.overlap().slowInput(2, Duration.ofMillis(150)),
                job.slowLink(3, 6),
                job.batchedSends().heavyStage(1, 1.3),
                Cluster.of(1, 1, 4).steps(5).prefetching().slowRank(1, 1.3),
                Cluster.of(1, 1, 4).steps(5).ring(4).slowRank(2, 1.3));
    }

    private static List<String> findings(Diagnosis diagnosis) {
        return Lists.transform(diagnosis.findings(), finding -> finding.kind() + finding.ranks());
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void oneJobGivesOneDiagnosisInEveryFormat(Cluster job) {
        Simulation run = job.simulate();
        Diagnosis kineto = SlowRanks.in(Profile.open(run.writeKineto(folder.resolve("kineto"))))
                .diagnose();
        for (Path files :
                List.of(run.writeNsight(folder.resolve("nsight")), run.writeAscend(folder.resolve("ascend")))) {
            Diagnosis other = SlowRanks.in(Profile.open(files)).diagnose();
            assertThat(findings(other)).as(files.toString()).isEqualTo(findings(kineto));
            assertThat(other.verdict()).isEqualTo(kineto.verdict());
            // Ascend names no peers, without which a ring cannot be replayed.
            if (files.endsWith("nsight") || other.jointSaving().isPresent()) {
                assertThat(other.jointSaving().orElse(Duration.ZERO))
                        .isCloseTo(
                                kineto.jointSaving().orElse(Duration.ZERO),
                                run.stepTime().dividedBy(100));
            }
        }
    }

    @Test
    void withoutPayloadsTheGroupsAreInferred() {
        assertThat(SlowRanks.in(Profile.open(Cluster.of(2, 1, 4)
                                .withoutMetadata()
                                .slowRank(5, 1.2)
                                .simulate()
                                .writeNsight(folder)))
                        .diagnose())
                .blamesExactly(5);
    }

    /** Each step is a graph, followed by a call. Rank 2 is 3 ms late or, if {@code slow}, its graph takes that much longer. */
    private static Diagnosis graphs(long late, long slow) {
        Profile.Builder builder = Profile.builder();
        for (int rank = 0; rank < 4; rank++) {
            for (int step = 0; step < 8; step++) {
                long start = step * 20_000_000L;
                long end = start + 15_000_000 + (rank == 2 ? slow : 0);
                builder.rank(rank)
                        .worldSize(4)
                        .step(step, start, start + 20_000_000)
                        .graph(new Track.DeviceStream(0, 7), Launch.UNKNOWN, start + (rank == 2 ? late : 0), end)
                        .call(CallKind.of("allReduce").inGroup("all"), end, start + 20_000_000);
            }
        }
        return SlowRanks.in(builder.build()).diagnose();
    }

    @Test
    void aGraphThatHidesItsKernelsIsAReasonForDoubt() {
        assertThat(graphs(0, 0).summary()).contains("--cuda-graph-trace=node");
        assertThat(graphs(3_000_000, 0).culprits()).isSubsetOf(2);
        assertThat(graphs(0, 3_000_000)).blamesExactly(2);
    }
}
