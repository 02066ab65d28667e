package dev.rankscope.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.data.Step;
import dev.rankscope.testkit.Cluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NsightExportTest {
    @TempDir
    Path folder;

    /** An export without events, in which process 1000 has one kernel. */
    private Path export(String name, String changes) throws IOException, SQLException {
        Path made = Cluster.of(1, 1, 1)
                .steps(1)
                .simulate()
                .writeNsight(Files.createTempDirectory(folder, "made"))
                .resolve("rank0.sqlite");
        return Sql.run(Files.move(made, folder.resolve(name)), """
                DELETE FROM NVTX_EVENTS; DELETE FROM META_DATA_CAPTURE; DELETE FROM CUPTI_ACTIVITY_KIND_RUNTIME;
                DELETE FROM CUPTI_ACTIVITY_KIND_KERNEL; DELETE FROM StringIds;
                INSERT INTO StringIds VALUES (1, 'gemm'), (2, 'ncclDevKernel_SendRecv'), (3, 'cuLaunchKernelEx');
                INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (10, 20, 0, 7, 1, 1000 << 24, 1, 1);
                """ + changes);
    }

    private static String range(String text, long start, long end, String json) {
        return "INSERT INTO NVTX_EVENTS (start, end, eventType, text, globalTid, jsonText) VALUES (%d, %d, 59, '%s', 1000 << 24 | 5, '%s');"
                .formatted(start, end, text, json);
    }

    private static String capture(String name, String value) {
        return "INSERT INTO META_DATA_CAPTURE VALUES ('PROCESS_0:" + name + "', '" + value + "');";
    }

    /** One kernel for sends and receives to these peers, in turn. */
    private static String batch(int... peers) {
        StringBuilder rows =
                new StringBuilder(range("ncclGroupStart", 100, 101, "") + range("ncclGroupEnd", 200, 300, ""));
        for (int i = 0; i < peers.length; i++) {
            rows.append(range(
                    i % 2 == 0 ? "ncclSend" : "ncclRecv",
                    110 + 2 * i,
                    111 + 2 * i,
                    "{\"NCCL communicator ID\":18446744073709551615,\"Message size [bytes]\":64,\"Peer rank\":"
                            + peers[i] + "}"));
        }
        return rows + "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (210, 220, 1000 << 24 | 5, 2, 3, 0);"
                + "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (400, 500, 0, 9, 2, 1000 << 24, 2, 2);";
    }

    private static Ranks load(Path path) {
        return Profile.open(path).load(Needs.ALL);
    }

    @Test
    void onlyTheRankVariablesAreRead() throws Exception {
        Ranks ranks = load(export(
                "a.sqlite",
                capture("ENVIRONMENT_VARIABLE", "HF_TOKEN=\"hunter2\"")
                        + capture("ENVIRONMENT_VARIABLE", "RANK=\"hunter2\"")
                        + capture("ENVIRONMENT_VARIABLE", "LOCAL_RANK=\"1\"")
                        + capture("ENVIRONMENT_VARIABLE", "SLURM_PROCID=\"5\"")
                        + "INSERT INTO StringIds VALUES (9, 'hunter2');"));
        assertThat(ranks.list().get(0).rank()).isEqualTo(5);
        ByteArrayOutputStream everything = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(everything)) {
            out.writeObject(List.of(ranks.list(), ranks.warnings()));
        }
        assertThat(everything.toString(ISO_8859_1)).contains("gemm").doesNotContain("hunter2");
    }

    @Test
    void theVariablesAroundALauncherCountMachines() throws Exception {
        assertThat(load(export(
                                "job_rank3.sqlite",
                                capture("COMMAND", "/bin/torchrun")
                                        + capture("ENVIRONMENT_VARIABLE", "SLURM_PROCID=\"3\"")))
                        .warnings())
                .singleElement()
                .asString()
                .contains("states no rank; it is called rank 0");
    }

    @Test
    void eachProcessWithKernelsIsARankAndCanBeReadAlone() throws Exception {
        Profile profile = Profile.open(export(
                "a.sqlite", "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (30, 70, 1, 7, 1, 900 << 24, 1, 1);"));
        assertThat(profile.load(Needs.of()).list())
                .map(rank -> rank.origin().source())
                .containsExactly("a.sqlite (process 1000)", "a.sqlite (process 900)");
        assertThat(profile.timeline(1).compute().kernels().overall().get("gemm").sum())
                .isEqualTo(40);
    }

    @Test
    void theCapturesOfOneWorkerAreJoinedAndItsControllerIsNoRank() throws Exception {
        export("worker_process_1000.1.sqlite", range("train_step", 0, 50, ""));
        export(
                "worker_process_1000.2.sqlite",
                range("train_step", 0, 50, "")
                        + "UPDATE TARGET_INFO_SESSION_START_TIME SET utcEpochNs = utcEpochNs + 1000;");
        export("controller.sqlite", range("step", 0, 50, "") + "DELETE FROM CUPTI_ACTIVITY_KIND_KERNEL;");
        Ranks ranks = load(folder);
        assertThat(ranks.list())
                .singleElement()
                .satisfies(rank -> assertThat(rank.steps()).map(Step::number).containsExactly(1, 3));
        assertThat(ranks.warnings()).noneMatch(warning -> warning.contains("absent"));
    }

    @ParameterizedTest
    @CsvSource({
        "megatron.bridge.training_step_7, 7",
        "'ProfilerStep#4, op_id = 9', 4",
        "iteration 12, 12",
        "Batch 0, 0",
        "step, 1",
        "optimizer.step, ",
        "micro batch 3, "
    })
    void stepsGoByManyNames(String name, Integer number) throws Exception {
        assertThat(load(export("a.sqlite", range(name, 0, 50, "")))
                        .list()
                        .get(0)
                        .steps())
                .map(Step::number)
                .isEqualTo(Stream.ofNullable(number).toList());
    }

    @Test
    void operatorsLoseTheirAdditions() throws Exception {
        RankData rank = load(export(
                        "a.sqlite",
                        range("a, b", 0, 50, "")
                                + range("aten::mm, seq = 8, op_id = 3, sizes = [[4, 5], [5, 6]]", 1, 9, "")))
                .list()
                .get(0);
        assertThat(rank.slices().names()).containsExactly("a, b", "aten::mm");
        assertThat(rank.slices().sequence(1)).hasValue(8);
        assertThat(rank.workload().within(0, Long.MAX_VALUE)).isEqualTo(20);
    }

    @Test
    void sendsToEveryMemberAreAnAllToAll() throws Exception {
        Calls calls = load(export("a.sqlite", batch(0, 0, 1, 1))).list().get(0).calls();
        assertThat(calls.kinds()).map(CallKind::toString).containsExactly("allToAll in 18446744073709551615");
        assertThat(calls.bytes(0)).isEqualTo(128);
    }

    @Test
    void peersCountWithinTheirCommunicator() throws Exception {
        export("rank2.sqlite", batch(1, 1));
        assertThat(load(folder).list().get(0).calls().kinds())
                .hasSize(2)
                .allMatch(kind -> kind.peer().isEmpty());
        export("rank6.sqlite", batch(0, 0));
        assertThat(Profile.open(folder).timeline(2).calls().kinds())
                .map(kind -> kind.type() + kind.peer().getAsInt())
                .containsExactly("send6", "receive6");
    }

    @Test
    void payloadsAreReadFromBytesToo() throws Exception {
        Calls calls = load(export("a.sqlite", batch(1) + """
                ALTER TABLE NVTX_EVENTS ADD binaryData; CREATE TABLE NVTX_PAYLOAD_SCHEMA_ENTRIES (domainId, schemaId, name, type, offset);
                INSERT INTO NVTX_PAYLOAD_SCHEMA_ENTRIES VALUES (1, 2, 'NCCL communicator ID', 18, NULL), (1, 2, 'Message size [bytes]', 22, 8), (1, 2, 'Peer rank', 5, 99);
                UPDATE NVTX_EVENTS SET jsonText = NULL,
                    binaryData = x'0100000000000000020000000000000010000000000000002000000000000000FFFFFFFFFFFFFFFF0001000000000000';
                """)).list().get(0).calls();
        assertThat(calls.kind(0)).hasToString("send in 18446744073709551615");
        assertThat(calls.bytes(0)).isEqualTo(256);
    }

    @Test
    void normalisedTimesAreAbsolute() throws Exception {
        assertThat(load(export(
                                "a.sqlite",
                                "INSERT INTO META_DATA_EXPORT VALUES ('EXPORT_PARAM_TIME_NORMALIZE', 'true');"))
                        .list()
                        .get(0)
                        .kernels()
                        .start(0))
                .isEqualTo(10);
    }

    @Test
    void aReportGetsItsExportCommand() throws Exception {
        Files.writeString(folder.resolve("my run.nsys-rep"), "x");
        assertThatThrownBy(() -> load(folder))
                .hasMessageEndingWith("nsys export --type=sqlite --include-json=true './my run.nsys-rep'");
        export("my run.sqlite", "");
        assertThat(load(folder).warnings()).noneMatch(warning -> warning.contains("nsys export"));
        Files.writeString(folder.resolve("rank1.nsys-rep"), "x");
        assertThat(load(folder).warnings()).anyMatch(warning -> warning.contains("true rank1.nsys-rep"));
    }

    @Test
    void aHugeCellIsRefused() throws Exception {
        Path file = export("a.sqlite", "UPDATE StringIds SET value = zeroblob(17000000);");
        assertThatThrownBy(() -> load(file)).isInstanceOf(InputException.class).hasMessageContaining("too big");
    }

    @Test
    void realExportsAgreeWithTheirAnswerKey() {
        assertThat(load(Sql.shared("public/nsight/mfu_2gpu_before.sqlite")).list())
                .hasSize(2)
                .allSatisfy(rank -> assertThat(rank.calls().size()).isEqualTo(33));
        assertThat(load(Sql.shared("public/nsight/graphs.sqlite")).list().get(0).hiddenGraphs())
                .isEqualTo(2);
        assertThat(load(Sql.shared("public/nsight/saxpy_mpi.sqlite")).warnings())
                .isEmpty();
        assertThat(load(Sql.shared("public/nsight/nccl_payloads.sqlite"))
                        .list()
                        .get(0)
                        .rank())
                .isEqualTo(5);
    }

    @Test
    void anOptimisersStepIsNoTrainingStep() throws Exception {
        assertThat(load(export("a.sqlite", batch(1) + range("step", 600, 700, "")))
                        .list()
                        .get(0)
                        .steps())
                .isEmpty();
    }

    @Test
    void machinesGoByTheirNumberAndThenInNaturalOrder() throws Exception {
        for (int host : List.of(9, 10, 1)) {
            export(
                    host + ".sqlite",
                    "UPDATE TARGET_INFO_SYSTEM_ENV SET value = 'gpu" + host + "';" + capture("COMMAND", "torchrun")
                            + capture("ENVIRONMENT_VARIABLE", "NODE_RANK=" + (host == 1 ? 1 : 0)));
        }
        assertThat(load(folder).list()).map(rank -> rank.origin().hostName()).containsExactly("gpu9", "gpu10", "gpu1");
    }

    @Test
    void twoRunsWithTheSameProcessIdsAreNotJoined() throws Exception {
        export("before.sqlite", range("step 10", 0, 50, ""));
        export(
                "after.sqlite",
                range("step 10", 0, 50, "")
                        + "UPDATE TARGET_INFO_SESSION_START_TIME SET utcEpochNs = utcEpochNs + 1000;");
        assertThatThrownBy(() -> load(folder)).hasMessageContaining("more than one job");
    }

    @Test
    void aGzippedExportBesideOthersKeepsTheRankInItsName() throws Exception {
        export("rank0.sqlite", "");
        Path plain = export("rank2.sqlite", "UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 30;");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("rank2.sqlite.gz")))) {
            Files.copy(plain, out);
        }
        Files.delete(plain);
        assertThat(load(folder).list()).map(RankData::rank).containsExactly(0, 2);
    }
}
