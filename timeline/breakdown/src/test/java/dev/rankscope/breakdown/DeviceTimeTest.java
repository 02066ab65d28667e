package dev.rankscope.breakdown;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rankscope.core.Finding;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Track;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Clusters;
import dev.rankscope.testkit.Simulation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceTimeTest {
    private static final Track COMPUTE = new Track.DeviceStream(0, 7);
    private static final Track SIDE = new Track.DeviceStream(0, 20);
    private static final long MS = 1_000_000;

    /** Ten steps of 100 ms on one rank. */
    private static DeviceBreakdown of(BiConsumer<RankRecorder, Long> step) {
        Profile.Builder builder = Profile.builder();
        LongStream.range(0, 10)
                .forEach(number -> step.accept(
                        builder.rank(0).step((int) number, number * 100 * MS, (number + 1) * 100 * MS),
                        number * 100 * MS));
        return DeviceTime.of(builder.build()).breakdown();
    }

    /** Runs a kernel from one moment to the step's end, launched just before. */
    private static void launchAt(RankRecorder rank, long start, long millis) {
        long at = start + millis * MS;
        rank.operator("aten::mm", 1, at - 20_000, at)
                .runtimeCall("cudaLaunchKernel", 1, at, at - 10_000, at)
                .kernel("sm90_gemm", COMPUTE, Launch.by(at), at, start + 100 * MS);
    }

    @Test
    void eachInstantGetsTheFirstLabelThatApplies() {
        DeviceBreakdown found = of((rank, start) -> rank.kernel("gemm", COMPUTE, Launch.UNKNOWN, start, start + 50 * MS)
                .kernel("ncclDevKernel_AllReduce", SIDE, Launch.UNKNOWN, start + 40 * MS, start + 70 * MS)
                .copy("Memcpy HtoD", COMPUTE, Launch.UNKNOWN, start + 65 * MS, start + 80 * MS)
                .kernel("adam", COMPUTE, Launch.UNKNOWN, start + 95 * MS, start + 100 * MS));
        TimeSplit step = found.byStep(0).get(3);
        assertThat(List.of(
                        step.compute(),
                        step.exposedCommunication(),
                        step.overlappedCommunication(),
                        step.memory(),
                        step.idle(IdleCause.UNKNOWN)))
                .map(Duration::toMillis)
                .containsExactly(55L, 20L, 10L, 10L, 15L);
        assertThat(step.overlapShare()).hasValueCloseTo(1.0 / 3, within(1e-9));
        assertThat(found.byRank().get(0).span()).isEqualTo(Duration.ofSeconds(1));
        assertThat(found.kernels())
                .extracting(KernelTime::family)
                .containsExactly(KernelFamily.MATRIX_MULTIPLY, KernelFamily.COMMUNICATION, KernelFamily.OPTIMISER);
    }

    @ParameterizedTest
    @CsvSource({
        "triton_poi_fused_softmax, GENERATED",
        "flash_fwd_kernel, ATTENTION",
        "convert_dtype_copy, ELEMENTWISE",
        "fbgemm_embedding, EMBEDDING",
        "implicit_gemm_wgrad, CONVOLUTION",
        "Cijk_Ailk, MATRIX_MULTIPLY",
        "mystery, OTHER"
    })
    void kernelsBelongToTheFirstFamilyThatFits(String name, KernelFamily family) {
        assertThat(KernelFamily.ofCompute(name)).isEqualTo(family);
    }

    @Test
    void aTenthOfLaunchGapsIsHealthy() {
        assertThat(of((rank, start) -> launchAt(rank, start, 12))).isHealthy();
    }

    @Test
    void moreIsBoundByTheHostAndNamesItsCode() {
        DeviceBreakdown found = of((rank, start) -> launchAt(
                rank.range("log", 1, start, start + 29 * MS).operator("aten::isnan", 1, start, start + 25 * MS),
                start,
                30));
        assertThat(found).hasFinding("host-bound", 0);
        assertThat(found.findings().get(0).evidence().get(0))
                .startsWith("Meanwhile, host time went mostly to aten::isnan (225 ms), log (36 ms)")
                .contains("it went to log (261 ms)");
        assertThat(found.findings().get(0).savedPerStep()).contains(Duration.ofMillis(30));
        assertThat(found.table("operators").row(0).getString("name")).isEqualTo("aten::mm");
    }

    @Test
    void aLoaderIsToldFromOtherHostWork() {
        DeviceBreakdown found = of((rank, start) -> launchAt(
                rank.range("enumerate(DataLoader)#__next__", 1, start, start + 20 * MS)
                        .operator("aten::stack", 1, start, start + 15 * MS),
                start,
                21));
        assertThat(found.findings()).extracting(Finding::kind).containsExactly("input-bound");
    }

    @Test
    void aGapThatBeginsInASynchronisationIsPutDownToIt() {
        DeviceBreakdown found = of((rank, start) -> launchAt(
                rank.operator("aten::item", 1, start - 50 * MS, start + MS)
                        .runtimeCall("cudaStreamSynchronize", 1, -1, start - 50 * MS, start + MS),
                start,
                10));
        assertThat(found.findings()).extracting(Finding::kind).containsExactly("sync-bound");
        assertThat(found.table("host_operators").rows().map(row -> row.getString("name")))
                .doesNotContain("aten::item");
        assertThat(found.table("idle_operators").rows().map(row -> row.getString("name")))
                .contains(DeviceUse.BLOCKED);
    }

    @Test
    void aThreadThatShowsNothingGivesWayToTheMainOne() {
        DeviceBreakdown found = of((rank, start) -> rank.range("optimizer", 1, start, start + 99 * MS)
                .runtimeCall("cudaLaunchKernel", 2, start, start + 40 * MS, start + 40 * MS)
                .kernel("k", COMPUTE, Launch.by(start), start + 40 * MS, start + 100 * MS));
        assertThat(found.table("idle_operators").row(0).getString("name")).isEqualTo("optimizer");
    }

    @Test
    void exposedCallsAndCopiesAreFindings() {
        DeviceBreakdown found = of((rank, start) -> rank.kernel("gemm", start, start + 60 * MS)
                .kernel("ncclKernel_AllReduce", start + 60 * MS, start + 85 * MS)
                .copy("Memcpy DtoH", COMPUTE, Launch.UNKNOWN, start + 85 * MS, start + 100 * MS));
        assertThat(found.findings()).extracting(Finding::kind).containsExactly("communication-bound", "copy-bound");
    }

    @Test
    void idleTimeThatNothingExplainsIsNotHealthy() {
        DeviceBreakdown found =
                of((rank, start) -> rank.runtimeCall("cudaStreamWaitEvent", 1, -1, start - 9_000, start - 8_000)
                        .runtimeCall("cudaLaunchKernel", 1, start, start - 5_000, start - 1_000)
                        .kernel("k", COMPUTE, Launch.by(start), start + 60 * MS, start + 100 * MS));
        assertThat(found).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(found.summary()).contains("follows a wait for an event");
    }

    @Test
    void aProfileWithoutADeviceSaysSo() {
        assertThat(DeviceTime.of(Cluster.of(2, 1, 1).withoutCompute().simulate().profile())
                        .breakdown())
                .hasVerdict(Verdict.INCONCLUSIVE);
    }

    @Test
    void filesOfEachFormatGiveTheSplitOfMemory(@TempDir Path folder) {
        Simulation run = Cluster.of(2, 2, 2).hostsAhead(2).prefetching().simulate();
        String expected = DeviceTime.of(run.profile())
                .steps(3, 5)
                .breakdown()
                .table("device_time")
                .toString();
        for (Path files : List.of(
                run.writeKineto(folder.resolve("kineto")),
                run.writeAscend(folder.resolve("ascend")),
                run.writeNsight(folder.resolve("nsight")))) {
            assertThat(DeviceTime.of(Profile.open(files))
                            .steps(3, 5)
                            .breakdown()
                            .table("device_time"))
                    .hasToString(expected);
        }
    }

    @Property(seed = "3", tries = 15)
    void theStepsAddUpToNoMoreThanTheCapture(@ForAll long seed) {
        Simulation run = Clusters.randomOnGpus(seed, 8).steps(4).simulate();
        DeviceBreakdown found = DeviceTime.of(run.profile()).breakdown();
        assertThat(found.byStep(0)).containsOnlyKeys(1, 2, 3, 4);
        assertThat(found.byStep(0).values().stream().map(TimeSplit::span).reduce(Duration.ZERO, Duration::plus))
                .isLessThanOrEqualTo(found.byRank().get(0).span());
        assertThat(found.byStep(0).get(3).span().toNanos())
                .isCloseTo(run.stepTime().toNanos(), withinPercentage(8));
    }

    @Test
    void aComparisonTellsSlowerCallsFromMoreOfThem() {
        Profile.Builder builder = Profile.builder();
        for (int rank = 0; rank < 4; rank++) {
            builder.rank(rank).step(1, 0, 100 * MS).kernel("gemm", 0, (rank == 2 ? 30 : 20) * MS);
            for (int call = 0; call < (rank == 2 ? 4 : 2); call++) {
                builder.rank(rank).kernel("norm", (40 + 3 * call) * MS, (42 + 3 * call) * MS);
            }
        }
        Comparison compared = DeviceTime.of(builder.build()).compare(2);
        assertThat(compared.table("kernel_changes")
                        .rows()
                        .map(row -> row.getString("name") + ": " + row.getString("reason")))
                .containsExactly("gemm: each call 50% slower", "norm: called 100% more often");
        assertThat(compared.kernels())
                .extracting(Comparison.Difference::byCount)
                .containsExactly(Duration.ZERO, Duration.ofMillis(4));
        assertThat(compared.summary()).startsWith("Rank 2 spends 14 ms more per step in kernels than its peers");
        assertThatThrownBy(() -> DeviceTime.of(builder.build()).compare(9)).hasMessageContaining("no rank 9");
    }

    @Test
    void aRankIsComparedOnlyWithinItsStageOrWithABaseline() {
        Cluster job = Cluster.of(1, 2, 1).noise(0);
        DeviceTime query = DeviceTime.of(job.slowHost(0, 1.5).simulate().profile());
        assertThat(query.compare(1)).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(query.compare(job.simulate().profile()).summary()).contains("gemm_backward (each call 50% slower)");
    }

    @Test
    void aRealTraceAgreesWithItsAnswerKey() {
        Path trace =
                Path.of(System.getProperty("rankscope.root"), "../shared/data/public/kineto/single/control.json.gz");
        assumeTrue(Files.exists(trace), "../shared is absent");
        DeviceBreakdown found = DeviceTime.of(Profile.open(trace)).breakdown();
        TimeSplit split = found.byRank().get(3);
        assertThat(List.of(
                        split.compute(),
                        split.exposedCommunication(),
                        split.memory(),
                        split.waitingForHost(),
                        split.idle(IdleCause.SMALL_GAP)))
                .map(time -> time.toNanos() / 1000)
                .containsExactly(281_336L, 87_921L, 19_330L, 65_277L, 10_730L);
        assertThat(found.table("stream_idle").row(0).getLong("otherStreamNs")).isEqualTo(39_243_000);
    }

    @Test
    void aSlowLaunchOntoAnIdleDeviceIsTheHostsWork() {
        DeviceBreakdown found = of((rank, start) -> rank.operator("aten::mm", 1, start, start + 41 * MS)
                .runtimeCall("cudaLaunchKernel", 1, start, start, start + 40 * MS)
                .kernel("k", COMPUTE, Launch.by(start), start + 40 * MS, start + 100 * MS));
        assertThat(found.findings()).extracting(Finding::kind).containsExactly("host-bound");
        assertThat(found.table("host_operators").row(0).getLong("totalNs")).isEqualTo(410 * MS);
    }

    @Test
    void aShortSynchronisationIsNoHostWork() {
        DeviceBreakdown found = of((rank, start) -> launchAt(
                rank.operator("aten::item", 1, start, start + 70_000)
                        .runtimeCall("cudaStreamSynchronize", 1, -1, start, start + 70_000),
                start,
                1));
        assertThat(found.table("host_operators").rows().map(row -> row.getString("name")))
                .containsExactly("aten::mm");
    }

    @Test
    void aSynchronisationIsBlamedForNoMoreThanItLasted() {
        DeviceBreakdown found = of((rank, start) -> launchAt(
                rank.runtimeCall("cudaStreamSynchronize", 1, -1, start - 2 * MS, start)
                        .range("tokenize", 1, start, start + 59 * MS),
                start,
                60));
        assertThat(found.findings()).extracting(Finding::kind).containsExactly("host-bound");
        assertThat(found.byStep(0).get(3).idle(IdleCause.AFTER_SYNC).toMillis()).isEqualTo(2);
    }

    @Test
    void loadingBeforeTheOnlyStepsFirstKernelCounts() {
        Profile.Builder builder = Profile.builder();
        launchAt(builder.rank(0).step(1, 0, 100 * MS).range("enumerate(DataLoader)", 1, 0, 30 * MS), 0, 31);
        DeviceBreakdown found = DeviceTime.of(builder.build()).breakdown();
        assertThat(found).hasFinding("input-bound");
        assertThat(found.findings().get(0).savedPerStep()).contains(Duration.ofMillis(30));
        assertThatThrownBy(() -> DeviceTime.of(builder.build()).steps(50, 50).breakdown())
                .hasMessageContaining("it has step 1");
    }

    @Test
    void twoDevicesOfOneProcessDoNotFillEachOthersGaps() {
        DeviceBreakdown found = of((rank, start) -> rank.kernel("k", COMPUTE, Launch.UNKNOWN, start, start + 55 * MS)
                .kernel("k", new Track.DeviceStream(1, 7), Launch.UNKNOWN, start + 55 * MS, start + 100 * MS));
        assertThat(found).hasWarning("several devices");
        assertThat(found.byRank().get(0).compute()).isEqualTo(Duration.ofMillis(550));
    }
}
