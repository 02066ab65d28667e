package dev.rankscope.formats;

import static dev.rankscope.formats.Traces.allReduce;
import static dev.rankscope.formats.Traces.document;
import static dev.rankscope.formats.Traces.read;
import static dev.rankscope.formats.Traces.slice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.data.Step;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KinetoFormatTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "1712195495502094.565, 1712195495502095565",
        "'\"1736408883732241.564\"', 1736408883732242564",
        "1.5e3, 1501000",
        "2.0006, 3001",
        "7, 8000"
    })
    void timesAreExactAndTheBaseMayComeLast(String written, long nanos) throws IOException {
        assertThat(read(folder, document(0, slice("user_annotation", "ProfilerStep#4", 1, written, 1, "")))
                        .steps())
                .containsExactly(new Step(4, nanos, nanos + 1000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t(ncclDevComm*)",
                "ncclDevKernel_Generic(ncclDevComm*)",
                "void rcclGenericKernel<2, false>()",
                "ncclAllReduceRingLLKernel_sum_f32(ncclColl)"
            })
    void aKernelIsDescribedByTheSlicesAroundItsLaunch(String kernel) throws IOException {
        RankData rank = read(
                folder,
                document(
                        0,
                        slice("kernel", kernel, "\"stream 7\"", 150, 5, "\"correlation\": 9"),
                        slice("cuda_runtime", "cudaLaunchKernel", 1, 13, 1, "\"correlation\": 9"),
                        slice(
                                "user_annotation",
                                "nccl:all_to_all",
                                1,
                                12,
                                5,
                                "\"Input Dims\": [[2, 3]], \"Input type\": [\"c10::BFloat16\"]"),
                        slice(
                                "cpu_op",
                                "record_param_comms",
                                1,
                                11,
                                8,
                                "\"Process Group Name\": \"5\", \"Seq\": 3, \"Process Group Ranks\": \"[0, 4]\""),
                        slice("gpu_user_annotation", "nccl:all_to_all", 7, 150, 5, ""),
                        slice("user_annotation", "ProfilerStep#1", 1, 0, 100, "")));
        assertThat(rank.calls().size()).isEqualTo(1);
        assertThat(rank.calls().kind(0))
                .extracting(CallKind::type, CallKind::group)
                .containsExactly("allToAll", Optional.of("5"));
        assertThat(rank.calls().bytes(0)).isEqualTo(12);
        assertThat(rank.calls().sequence(0)).isEqualTo(3);
        assertThat(rank.calls().step(0)).isZero();
        assertThat(rank.groups().get(0).ranks()).containsExactly(0, 4);
        assertThat(rank.compute().busy().size()).isZero();
    }

    @Test
    void ranksAreFoundAtAnyDepthAndStraysSkipped() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("a/b c")).resolve("x.JSON"), document(1, allReduce(1, "")));
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("rank0.json.gz")))) {
            out.write(document(0, allReduce(2, "")).getBytes(UTF_8));
        }
        Files.writeString(folder.resolve("rank7.json"), "{\"rank\": 7, \"entries\": []}");
        Files.writeString(folder.resolve("notes.json"), "not even JSON");
        Files.createSymbolicLink(folder.resolve("a/loop"), folder);
        List<Integer> progress = new ArrayList<>();
        Ranks ranks = Profile.open(folder)
                .progress((task, done, total) -> progress.add(done))
                .load(Needs.ALL);
        assertThat(ranks.list()).extracting(RankData::rank).containsExactly(0, 1);
        assertThat(ranks.warnings()).isEmpty();
        assertThat(progress).containsExactly(1, 2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource({
        "rank0.json.gz, {}, none of its files is a trace",
        "a.pt.trace.json, {}, holds no profiler events",
        "rank0.json, hello, is not valid JSON",
        "ascend_pytorch_profiler_0.db, hello, not an intact",
        "a.pt, x, 1 file named *.pt"
    })
    void whatIsNoProfileGetsAnErrorThatNamesIt(String name, String content, String fault) throws IOException {
        Path file = Files.writeString(folder.resolve(name), content);
        assertThatThrownBy(() -> Profile.open(file).load(Needs.ALL))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(name, fault);
    }
}
