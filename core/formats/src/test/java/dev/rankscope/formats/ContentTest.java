package dev.rankscope.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.MergedTrace;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContentTest {
    private static final Simulation RUN = Cluster.of(1, 1, 2).steps(2).simulate();

    @TempDir
    Path folder;

    private static Ranks load(Path path) {
        return Profile.open(path).load(Needs.ALL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.json", "a.json.gz", "a.sqlite", "a.db", "download"})
    void anyNameWillDo(String name) throws IOException {
        for (Path file : List.of(
                RUN.writeKineto(folder.resolve("k")).resolve("rank1.pt.trace.json.gz"),
                RUN.writeNsight(folder.resolve("n")).resolve("rank1.sqlite"),
                RUN.writeAscend(folder.resolve("a"))
                        .resolve("rank1_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_1.db"))) {
            RankData rank = load(Files.move(
                            file, Files.createTempDirectory(folder, "moved").resolve(name)))
                    .list()
                    .get(0);
            assertThat(List.of(rank.rank(), rank.calls().size()))
                    .containsExactly(1, RUN.profile().timeline(1).calls().size());
        }
    }

    @Test
    void anAscendTraceUnderAnotherNameKeepsItsKernels() throws IOException {
        Path file = Files.writeString(folder.resolve("rank3.json"), """
                [{"ph": "X", "name": "MatMul", "pid": 2, "tid": 1, "ts": "5", "dur": 2, "args": {"Task Type": "AI_CORE"}},
                 {"ph": "X", "name": "MEMCPY_ASYNC", "pid": 2, "tid": 1, "ts": "8", "dur": 2, "args": {"Task Type": "PCIE_DMA_SQE"}},
                 {"ph": "M", "name": "process_name", "pid": 2, "args": {"name": "Ascend Hardware"}}]""");
        assertThat(Profile.open(file).timeline(3).kernels().names()).containsExactly("MatMul", "MEMCPY_ASYNC");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.pftrace         | x                                  | Perfetto
            a.xplane.pb       | x                                  | JAX
            a.trace.json      | {"traceEvents": [{"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "/device:GPU:0"}}]} | JAX
            rank_0.json       | {"version": "2.4", "pg_config": {}, "entries": []} | flight recorder
            nccl_trace_rank_0 | \u0080\u0002}(X                     | flight recorder
            a.tar.bz2         | BZh91AY                            | Unpack it first
            """)
    void otherFormatsAreRefusedByName(String name, String content, String said) throws IOException {
        Files.writeString(folder.resolve(name), content, ISO_8859_1);
        assertThatThrownBy(() -> load(folder)).hasMessageContaining(said).hasMessageContaining("not supported");
        RUN.writeKineto(folder);
        assertThat(load(folder).warnings()).noneMatch(warning -> warning.contains("absent"));
    }

    @Test
    void aReportsOwnTraceIsNoInput() throws IOException {
        Path out = Files.createDirectory(RUN.writeKineto(folder).resolve("out"));
        MergedTrace.of(RUN.profile()).write(out.resolve("trace.json"));
        Files.createFile(out.resolve(".rankscope-files"));
        assertThat(load(folder).warnings()).isEmpty();
    }
}
