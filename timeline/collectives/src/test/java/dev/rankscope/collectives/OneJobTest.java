package dev.rankscope.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Longs;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.testkit.Cluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The vote, the statistics, the diagnosis and the baseline see the same clocks, steps and stages. */
class OneJobTest {
    private static final long MS = 1_000_000;

    /** Four ranks and twenty steps. Rank 2 is late in steps 8 to 10, and from step 11 transfers take three times as long. */
    private static Profile job(IntUnaryOperator stepsMissed, boolean linkDegrades, double drift) {
        Profile.Builder builder = Profile.builder();
        Random random = new Random(1);
        long start = 0;
        for (int step = 1; step <= 20; step++) {
            long[] arrivals =
                    random.longs(4, start + 100 * MS, start + 101 * MS).toArray();
            arrivals[2] += step >= 8 && step <= 10 ? 50 * MS : 0;
            long end = Longs.max(arrivals) + (linkDegrades && step > 10 ? 30 : 10) * MS;
            for (int rank = 0; rank < 4; rank++) {
                double rate = 1 + rank * drift;
                if (step > stepsMissed.applyAsInt(rank)) {
                    builder.rank(rank)
                            .step(step - stepsMissed.applyAsInt(rank), (long) (rate * start), (long) (rate * end))
                            .kernel("gemm", (long) (rate * start), (long) (rate * arrivals[rank]))
                            .call(CallKind.of("allReduce").inGroup("dp"), (long) (rate * arrivals[rank]), (long)
                                    (rate * end));
                }
            }
            start = end;
        }
        return builder.build();
    }

    @Test
    void aRankThatCountsFromItsOwnStartIsRenumberedForEveryAnalysis() {
        Profile late = job(rank -> rank == 0 ? 3 : 0, false, 0);
        assertThat(SlowRanks.in(late).steps(8, 10).diagnose().culprits()).containsExactly(2);
        assertThat(SlowRanks.in(late).steps(8, 10).vote().votes()).containsExactly(Map.entry(2, 3));
        assertThat(CommStats.of(late).steps(8, 10).waits().byRank().get(0).total())
                .isGreaterThan(Duration.ofMillis(145));
    }

    @ParameterizedTest
    @CsvSource({"19,20,20", "1,7,0"})
    void aBaselineTakesTransfersFromTheChosenSteps(int first, int last, long growth) {
        Table changes = SlowRanks.in(job(rank -> 0, true, 0))
                .steps(first, last)
                .against(job(rank -> 0, false, 0))
                .diagnose()
                .table("baseline_changes");
        assertThat(changes.where(row -> row.getString("kind").equals("transfer"))
                        .row(0)
                        .getLong("changeNs"))
                .isEqualTo(growth * MS);
    }

    @Test
    void driftIsTakenOutOfTheCommonClock() {
        AlignedJob job = AnalysisContext.run(job(rank -> 0, false, 50e-6), AlignedJob::of);
        for (int call : new int[] {0, 19}) {
            assertThat(job.clocks().align(3, job.rank(3).calls().end(call)))
                    .isCloseTo(job.clocks().align(0, job.rank(0).calls().end(call)), within(25_000L));
        }
        assertThat(job.rank(3).calls().end(19)
                        - job.clocks().offset(3)
                        - job.rank(0).calls().end(19))
                .isGreaterThan(150_000);
    }

    @Test
    void stagesKeepTheirNumbersWhenOneIsAbsent() {
        Diagnosis diagnosis = SlowRanks.in(Cluster.of(1, 4, 4)
                        .heavyStage(3, 1.3)
                        .missing(4, 5, 6, 7)
                        .simulate()
                        .profile())
                .diagnose();
        assertThat(diagnosis.findings(FindingKind.STAGE_IMBALANCE).get(0).summary())
                .startsWith("Pipeline stage 3 (ranks 12-15)");
        assertThat(diagnosis.rankTimes().get(12).stage()).hasValue(3);
    }

    @Test
    void resultsAreTypedValues() {
        Profile profile = job(rank -> 0, false, 0);
        Diagnosis diagnosis = SlowRanks.in(profile).steps(8, 10).diagnose();
        Fault fault = diagnosis.culprit(2);
        assertThat(List.<Object>of(
                        fault.cause().orElseThrow(),
                        fault.confidence(),
                        fault.steps(),
                        fault.victims(),
                        fault.through()))
                .containsExactly(Cause.KERNELS, Confidence.CONFIRMED, Set.of(8, 9, 10), Set.of(0, 1, 3), List.of("dp"));
        assertThat(diagnosis.rankTimes().get(2).excess().orElseThrow())
                .isCloseTo(Duration.ofMillis(50), Duration.ofMillis(1));
        assertThat(diagnosis.rankTimes().get(2).transfer()).isEqualTo(Duration.ofMillis(10));
        assertThatThrownBy(() -> diagnosis.culprit(1)).hasMessageContaining("[2]");
        assertThat(CommStats.of(profile).top(3).operations())
                .allMatch(operation ->
                        operation.shortestRank() == 2 && operation.step().orElseThrow() / 3 >= 2);
        assertThat(SlowRanks.in(profile).steps(8, 10).toString()).startsWith("Slow ranks in steps 8-10 of");
        assertThat(CommStats.of(profile).ranks(1).toString()).contains("all steps, rank 1");
    }
}
