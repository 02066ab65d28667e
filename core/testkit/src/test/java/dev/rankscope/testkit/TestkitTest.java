package dev.rankscope.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Result;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Needs;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestkitTest {
    @Test
    void delaySpreadsByCause() {
        Cluster job = Cluster.of(2, 1, 2).noise(0).layers(1).microBatches(1);
        // 6 ms of passes and 1 ms of optimizer, half as long again; the first step has no earlier optimizer to wait
        // for.
        assertThat(job.slowRank(3, 1.5)
                        .simulate()
                        .stepTime()
                        .minus(job.simulate().stepTime())
                        .toNanos())
                .isCloseTo(3_500_000, within(5_000L));
        assertThat(job.slowRank(3, 1.5).withoutFaults().simulate().stepTime())
                .isEqualTo(job.simulate().stepTime());
    }

    @Test
    void aPipelineHasItsBubble() {
        IntToLongFunction stepTime = stages -> Cluster.of(1, stages, 1)
                .noise(0)
                .layers(20)
                .microBatches(4)
                .simulate()
                .stepTime()
                .toNanos();
        long alone = stepTime.applyAsLong(1);
        long piped = stepTime.applyAsLong(4);
        assertThat((double) piped / alone).isCloseTo(7 / 4.0, withinPercentage(1));
    }

    @Test
    void filesAreNeverOverwritten(@TempDir Path folder) {
        Simulation run = Cluster.of(1, 1, 2).steps(1).simulate();
        run.writeKineto(folder);
        assertThatThrownBy(() -> run.writeKineto(folder)).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void failuresShowTheEvidenceAndDoubtNeverPasses() {
        Finding finding = Finding.of("slow-rank", List.of(5), "Rank 5 is slow.", "Mend it.")
                .withEvidence("gemm grew by 20%.");
        Result blamed = Result.builder("Slow.")
                .verdict(Verdict.PROBLEMS)
                .findings(List.of(finding))
                .build();
        RankscopeAssertions.assertThat(blamed)
                .blamesExactly(5)
                .hasFinding("slow-rank", 5)
                .hasNoFinding("stall");
        assertThatThrownBy(() -> RankscopeAssertions.assertThat(blamed).blamesExactly(4))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("[4]", "[5]", "gemm grew by 20%.");
        Result doubtful =
                Result.builder("Cannot tell.").verdict(Verdict.INCONCLUSIVE).build();
        assertThatThrownBy(() -> RankscopeAssertions.assertThat(doubtful).blamesNobody())
                .hasMessageContaining("inconclusive");
    }

    @Test
    void aTypoDoesNotTurnACheckOff() {
        Result slow = Result.builder("Slow.")
                .verdict(Verdict.PROBLEMS)
                .findings(List.of(Finding.of(FindingKind.SLOW_RANK, List.of(2), "Rank 2 is slow.", "Mend it.")))
                .build();
        assertThatThrownBy(() -> RankscopeAssertions.assertThat(slow).hasNoFinding("slow_rank"))
                .hasMessageContaining("No analysis declares");
        RankscopeAssertions.assertThat(slow)
                .hasFinding(FindingKind.SLOW_RANK, 2)
                .hasNoFinding(FindingKind.STALL);
    }

    @Test
    void aHostThatRunsAheadLaunchesLongBeforeItsDeviceStarts() {
        Calls calls = Cluster.of(2, 1, 1)
                .hostsAhead(2)
                .simulate()
                .profile()
                .load(Needs.ALL)
                .list()
                .get(0)
                .calls();
        assertThat(calls.start(calls.size() - 1) - calls.launch(calls.size() - 1))
                .isGreaterThan(Duration.ofMillis(100).toNanos());
        assertThat(calls.hasStep(0)).isFalse();
    }

    @Test
    void prefetchingHidesMostOfItsTransfers() {
        Cluster job = Cluster.of(1, 1, 4).layers(8).noise(0);
        Calls calls = job.prefetching()
                .simulate()
                .profile()
                .load(Needs.ALL)
                .list()
                .get(0)
                .calls();
        assertThat(calls.size()).isEqualTo(10 * 2 * 3 * 8);
        assertThat(job.prefetching().simulate().stepTime())
                .isLessThan(job.simulate().stepTime());
    }

    @Test
    void aHotExpertCostsWhatItsTokensSay() {
        Cluster job = Cluster.of(1, 1, 4).noise(0).experts();
        // The experts' 60% of 48 ms grow by the hot one's share of the tokens: 2 / 1.25.
        assertThat(job.hotExpert(1, 2)
                        .simulate()
                        .stepTime()
                        .minus(job.simulate().stepTime()))
                .isCloseTo(Duration.ofNanos(17_280_000), Duration.ofNanos(50_000));
    }
}
