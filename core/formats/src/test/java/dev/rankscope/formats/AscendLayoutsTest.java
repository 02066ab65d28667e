package dev.rankscope.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Link;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.Totals;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AscendLayoutsTest {
    private static final String CALLS = """
            {"step7": {"p2p": {}, "collective": {"Total Op Info": {},
              "hcom_allReduce__612_0_1@5862276093215481612": {"Communication Time Info": {"Start Timestamp(us)": 1736408883732241.5, "Elapse Time(ms)": 1.25}},
              "hcom_allReduce__612_1_1@5862276093215481612": {"Communication Time Info": {"Start Timestamp(us)": 1736408883742241.5, "Elapse Time(ms)": 2}}}}}
            """;
    private static final String MATRIX = """
            {"step7": {"collective": {"allreduce-top1@5862276093215481612": {"0-1": {"Transport Type": "HCCS", "Transit Size(MB)": 1, "Transit Time(ms)": 1}},
              "allreduce-total@5862276093215481612": {"0-0": {"Transport Type": "LOCAL"}, "0-1": {"Transport Type": "HCCS", "Transit Size(MB)": 2.5, "Transit Time(ms)": 0.1}}}}}
            """;
    private static final String UNTERMINATED_TRACE = """
            [{"ph": "X", "name": "ProfilerStep#7", "pid": 1, "tid": 1, "ts": "100.001", "dur": 50, "cat": "cpu_op"},
             {"name": "Node@launch", "pid": 2, "tid": 1, "ts": "120.000", "dur": 1, "args": {"connection_id": 4}, "ph": "X"},
             {"name": "MatMul", "pid": 3, "tid": 1, "ts": "110.000", "dur": 9.00049, "args": {"Task Type": "AI_CORE"}, "ph": "X"},
             {"name": "hcom_allReduce__612_0_1", "pid": 3, "tid": 1, "ts": "200.000", "dur": 5, "args": {"Task Type": "AI_VECTOR_CORE"}, "ph": "X"},
             {"name": "hcom_allReduce__612_0_1", "pid": 4, "tid": 0, "ts": "200.000", "dur": 5, "args": {"connection_id": 4, "data_type": "FP32", "count": 10}, "ph": "X"},
             {"name": "process_name", "pid": 4, "args": {"name": "Communication"}, "ph": "M"},
            """;

    @TempDir
    Path folder;

    private void write(String name, String text) throws IOException {
        MoreFiles.createParentDirectories(folder.resolve(name));
        Files.writeString(folder.resolve(name), text);
    }

    private RankData only() {
        return Iterables.getOnlyElement(Profile.open(folder).load(Needs.ALL).list());
    }

    @Test
    void eachRicherSourceTakesOverAndADamagedOneGivesWay() throws IOException {
        write("rank9_ascend_pt/profiler_info_3.json", "{}");
        write(
                "rank9_ascend_pt/profiler_metadata.json",
                "{\"parallel_group_info\": {\"group_name_0\": {\"group_name\": \"dp\", \"global_ranks\": [1, 3]}}}");
        write("rank9_ascend_pt/ASCEND_PROFILER_OUTPUT/communication.json", CALLS);
        write("rank9_ascend_pt/ASCEND_PROFILER_OUTPUT/communication_matrix.json", MATRIX);
        assertThat(only().rank()).isEqualTo(3);
        assertThat(only().steps()).containsExactly(new Step(7, 1736408883732241500L, 1736408883744241500L));
        assertThat(only().calls().kind(0).group()).hasValue("group_name_0");
        assertThat(only().links()).containsExactly(new Link("group_name_0", 0, 1, "HCCS", 2_500_000, 100_000));

        write("rank9_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json", UNTERMINATED_TRACE);
        write("rank9_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_3.db", "not a database");
        RankData traced = only();
        assertThat(traced.calls().size()).isEqualTo(1);
        assertThat(traced.calls().kind(0).group()).hasValue("group_name_0");
        assertThat(traced.calls().bytes(0)).isEqualTo(40);
        assertThat(traced.calls().step(0)).isZero();
        assertThat(Maps.transformValues(traced.compute().kernels().overall(), Totals.Total::sum))
                .isEqualTo(Map.of("MatMul", 9000L));
        assertThat(traced.warnings())
                .hasSize(2)
                .anyMatch(warning -> warning.contains("cut off"))
                .anyMatch(warning -> warning.contains("ascend_pytorch_profiler_3.db"));
    }

    @Test
    void aCutOffSummaryKeepsItsCompleteEntries() throws IOException {
        write("communication.json", CALLS.substring(0, CALLS.length() - 30));
        assertThat(only().calls().size()).isEqualTo(1);
        assertThat(only().warnings()).singleElement().asString().contains("cut off");
    }

    @ParameterizedTest
    @CsvSource({
        "w_ascend_ms/ASCEND_PROFILER_OUTPUT/ascend_mindspore_profiler_4.db, 4",
        "msmonitor_77_20260101120000123_6.db, 6",
        "PROF_000001_x/msprof_20260101120000.db, 5",
        "PROF_000002_x/msprof_20260101120000.db, 0"
    })
    void otherProducersNameTheirRanksTheirOwnWay(String name, int rank, @TempDir Path scratch) throws IOException {
        write("PROF_000001_x/device_1/info.json.1", "{\"rank_id\": \"5\"}");
        MoreFiles.createParentDirectories(folder.resolve(name));
        Files.move(
                Cluster.of(2, 1, 1)
                        .steps(1)
                        .simulate()
                        .writeAscend(scratch)
                        .resolve("rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db"),
                folder.resolve(name));
        assertThat(only().rank()).isEqualTo(rank);
        assertThat(only().calls().size()).isEqualTo(16);
    }
}
