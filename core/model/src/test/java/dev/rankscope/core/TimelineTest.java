package dev.rankscope.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Kernels;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.data.Track;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final Track STREAM = new Track.DeviceStream(0, 7);

    /** Events come in no order, and the kernels before their launches. */
    private static RankRecorder window(Needs needs, int rank, int step) {
        return new RankRecorder("rank" + rank + "-" + step, needs)
                .rank(rank)
                .timeOrigin(1_000L * step)
                .kernel("gemm", STREAM, Launch.by(5), 150, 190)
                .kernel("gemm", STREAM, Launch.by(404), 200, 210)
                .copy("Memcpy", STREAM, Launch.at(70), 210, 215)
                .kernel("ncclDevKernel_Generic", new Track.DeviceStream(0, 20), Launch.by(6), 220, 260)
                .runtimeCall("cudaLaunchKernel", 1, 5, 30, 35)
                .runtimeCall("cudaLaunchKernel", 1, 6, 62, 64)
                .describeCalls(CallKind.of("all_gather").inGroup("dp").withBytes(64), OptionalInt.of(9), 1, 60, 66)
                .operator("aten::mm", 1, 25, 40)
                .operator("aten::linear", 1, 20, 50)
                .range("forward", 1, 10, 55)
                .step(step, 0, 100);
    }

    private final List<String> reads = Collections.synchronizedList(new ArrayList<>());

    /** Two ranks, with two windows each. */
    private final Profile profile = Profile.from(
            "job",
            4,
            (captures, needs, reading) -> Lists.transform(captures, capture -> {
                reads.add(capture + (needs.has(Needs.Part.KERNELS) ? " in full" : ""));
                return Capture.Outcome.of(
                        List.of(window(needs, capture / 2, 1 + capture % 2).build()));
            }));

    @Test
    void aKernelLeadsToItsLaunchAndOutToItsOperators() {
        RankData rank = profile.timeline(1);
        Kernels kernels = rank.kernels();
        assertThat(kernels.size()).isEqualTo(8);
        List<String> stack = new ArrayList<>();
        for (OptionalInt at = kernels.launchedBy(4);
                at.isPresent();
                at = rank.slices().parent(at.getAsInt())) {
            stack.add(rank.slices().name(at.getAsInt()) + "@" + rank.slices().start(at.getAsInt()));
        }
        assertThat(stack)
                .containsExactly("cudaLaunchKernel@2030", "aten::mm@2025", "aten::linear@2020", "forward@2010");
        assertThat(kernels.track(4)).isEqualTo(STREAM);
        assertThat(kernels.launchedBy(5)).isEmpty();
        assertThat(IntStream.range(4, 8).mapToLong(kernels::launch)).containsExactly(2030L, 2200L, 2070L, 2062L);
        assertThat(IntStream.range(5, 8).mapToObj(kernels::category))
                .containsExactly(Kernels.Category.COMPUTE, Kernels.Category.COPY, Kernels.Category.COMMUNICATION);
    }

    @Test
    void aCommunicationKernelIsDescribedByTheSliceAroundItsLaunch() {
        Calls calls = profile.load(Needs.of(Needs.Part.CALLS)).list().get(0).calls();
        assertThat(calls.kind(1)).hasToString("allGather in dp");
        assertThat(List.of(calls.bytes(1), calls.sequence(1), calls.step(1), calls.launch(1)))
                .containsExactly(64L, 9, 1, 2062L);
    }

    @Test
    void theDigestKeepsNoKernelsAndOneRankIsReadInFullWithoutTheOthers() {
        RankData digest = profile.load(Needs.of(Needs.Part.CALLS, Needs.Part.COMPUTE))
                .list()
                .get(0);
        assertThat(digest.kernels().size() + digest.slices().size()).isZero();
        assertThat(digest.compute().kernels().overall()).containsEntry("gemm", new Totals.Total(4, 100, 10, 40));
        reads.clear();
        assertThat(profile.timeline(1).compute().host().overall())
                .isEqualTo(digest.compute().host().overall());
        assertThat(reads).containsExactly("2 in full", "3 in full");
        assertThatThrownBy(() -> profile.timeline(2)).hasMessageContaining("no rank 2");
    }

    @Test
    void sizesAreAColumnAndMakeNoObjects() {
        RankRecorder rank = new RankRecorder("r", Needs.ALL);
        IntStream.range(0, 1_000)
                .forEach(call -> rank.call(CallKind.of("allReduce").withBytes(call), call, call + 1));
        assertThat(rank.build().calls().kinds()).hasSize(1);
    }

    @Test
    void distinctNamesHaveALimit() {
        RankRecorder rank = new RankRecorder("r", Needs.ALL);
        String name = "x".repeat(1 << 23);
        assertThatThrownBy(() -> IntStream.range(0, 9).forEach(i -> rank.range(name + i, 1, 0, 1)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("limit");
    }
}
