package dev.rankscope.formats;

import static dev.rankscope.formats.Traces.allReduce;
import static dev.rankscope.formats.Traces.document;
import static dev.rankscope.formats.Traces.read;
import static dev.rankscope.formats.Traces.slice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommunicationKernelsTest {
    @TempDir
    Path folder;

    private static String kernel(String name, int start, String arguments) {
        return slice("kernel", name, 7, start, 5, arguments);
    }

    private static String launch(int start, int id) {
        return slice("cuda_runtime", "cudaLaunchKernel", 1, start, 1, "\"correlation\": " + id);
    }

    private static String described(int start, String arguments) {
        return slice("cpu_op", "record_param_comms", 1, start, 2, arguments);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "void deep_ep::intranode::dispatch<8, 768>(int4*)",
                "void vllm::cross_device_reduce_1stage<half, 2>()",
                "kuserbuffers_pushrecv",
                "Allreduce_small_kernel<float, 4>",
                "one_shot_all_reduce_kernel"
            })
    void otherLibrariesCommunicate(String name) throws IOException {
        assertThat(read(folder, document(0, kernel(name, 10, ""))).calls().size())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "triton_poi_fused_all_reduce_0",
                "void vllm::rms_norm_kernel<half>()",
                "void deep_ep::layout::get_dispatch_layout<256>()"
            })
    void theirComputeDoesNot(String name) throws IOException {
        assertThat(read(folder, document(0, kernel(name, 10, ""))).calls().size())
                .isZero();
    }

    @Test
    void aKernelThatIsTaggedWithACollectiveCommunicates() throws IOException {
        assertThat(read(folder, document(0, kernel("mystery", 10, "\"Collective name\": \"allreduce\"")))
                        .calls()
                        .kind(0)
                        .type())
                .isEqualTo("allReduce");
    }

    @Test
    void aBatchInAGenericKernelIsItsSendsAndReceives() throws IOException {
        Calls calls = read(
                        folder,
                        document(
                                0,
                                described(10, "\"Collective name\": \"send\", \"Dst Rank\": 1"),
                                described(14, "\"Collective name\": \"recv\", \"Src Rank\": 3"),
                                launch(20, 1),
                                kernel("ncclDevKernel_Generic", 30, "\"correlation\": 1")))
                .calls();
        assertThat(calls.kinds())
                .extracting(CallKind::type, CallKind::peer)
                .containsExactly(tuple("send", OptionalInt.of(1)), tuple("receive", OptionalInt.of(3)));
    }

    @Test
    void callsWithoutKernelsAreCounted() throws IOException {
        RankData rank = read(
                folder,
                document(
                        0,
                        described(10, "\"Collective name\": \"allreduce\""),
                        launch(20, 1),
                        kernel("gemm", 30, "\"correlation\": 1")));
        assertThat(rank.kernellessCalls()).isEqualTo(1);
        assertThat(rank.warnings()).anyMatch(warning -> warning.contains("launched no kernel"));
    }

    @Test
    void aGathersSizesShowHowLargeTheJobIs() throws IOException {
        read(
                folder,
                document(
                        0,
                        allReduce(
                                10,
                                "\"Collective name\": \"_allgather_base\", \"In msg nelems\": 10, \"Out msg nelems\": 40")));
        assertThat(Profile.open(folder).load(Needs.ALL).absent()).containsExactly(1, 2, 3);
    }

    @Test
    void workThatWasLaunchedBeforeTheCaptureIsInNoStep() throws IOException {
        RankData rank = read(
                folder,
                document(
                        0,
                        slice("user_annotation", "ProfilerStep#1", 1, 0, 100, ""),
                        kernel("old", 5, "\"correlation\": 1"),
                        allReduce(20, "\"correlation\": 2"),
                        launch(8, 3),
                        kernel("new", 40, "\"correlation\": 3"),
                        launch(10, 4),
                        allReduce(50, "\"correlation\": 4")));
        assertThat(rank.compute().kernels().inSteps(step -> true)).containsOnlyKeys("new");
        assertThat(List.of(rank.calls().hasStep(0), rank.calls().hasStep(1))).containsExactly(false, true);
    }
}
