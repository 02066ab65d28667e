package dev.rankscope.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.data.Group;
import dev.rankscope.core.data.Link;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SeveralRanksTest {
    @TempDir
    Path folder;

    private static Ranks load(Path path) {
        return Profile.open(path).load(Needs.ALL);
    }

    private static String events(int rank, int shift, String host, String device) {
        return String.join(
                                ",",
                                Traces.slice("user_annotation", "ProfilerStep#1", 1, shift + 1, 90, ""),
                                Traces.slice(
                                        "cuda_runtime",
                                        "cudaLaunchKernel",
                                        1,
                                        shift + 2 + rank,
                                        1,
                                        "\"correlation\": 1"))
                        .replace("\"pid\": 1", "\"pid\": " + host)
                + "," + Traces.allReduce(shift + 20, "\"correlation\": 1").replace("\"pid\": 1", "\"pid\": " + device);
    }

    private Path merged(String... events) throws IOException {
        return Files.writeString(folder.resolve("merged.json"), Traces.document(0, events));
    }

    private static String label(int process, String name) {
        return "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": " + process + ", \"args\": {\"name\": \"" + name
                + "\"}}";
    }

    @ParameterizedTest
    @CsvSource({"[TP00], [TP01]", "[TP00-PP00], [TP00-PP01]", "RANK:0, RANK:1"})
    void labelsInTheProcessIdsTellTheRanks(String first, String second) throws IOException {
        Profile profile = Profile.open(merged(
                events(1, 0, "\"" + second + " 7\"", "\"" + second + " 0\""),
                events(0, 0, "\"" + first + " 7\"", "\"" + first + " 0\"")));
        assertThat(profile.load(Needs.ALL).warnings()).isEmpty();
        assertThat(profile.timeline(1).calls().launch(0)
                        - profile.timeline(0).calls().launch(0))
                .isEqualTo(1000);
    }

    @Test
    void soDoTheProcessesNames() throws IOException {
        String both = events(0, 0, "100", "0") + "," + events(1, 0, "101", "1");
        assertThatThrownBy(() -> load(merged(both))).hasMessageContaining("nothing says which device is whose");
        assertThat(load(merged(
                                both,
                                label(100, "rank 4"),
                                label(0, "GPU of rank 4"),
                                label(101, "rank 5"),
                                label(1, "GPU of rank 5")))
                        .list())
                .map(rank -> rank.rank() + ": " + rank.calls().size())
                .containsExactly("4: 1", "5: 1");
    }

    @Test
    void aMergedCopyOnAnotherClockGivesWayToTheRanksOwnFiles() throws IOException {
        merged(events(0, 500, "\"rank0 a\"", "\"rank0 b\""), events(1, 700, "\"rank1 a\"", "\"rank1 b\""));
        for (int rank = 0; rank < 2; rank++) {
            Files.writeString(folder.resolve("own" + rank + ".json"), Traces.document(rank, events(rank, 0, "1", "0")));
        }
        assertThat(load(folder).list()).map(rank -> rank.origin().source()).containsExactly("own0.json", "own1.json");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "INSERT INTO RANK_DEVICE_MAP VALUES (0, 2), (1, 3), (-1, 4)",
                "ALTER TABLE COMMUNICATION_OP DROP deviceId"
            })
    void eachDeviceOfADatabaseIsARank(String change) throws SQLException {
        Profile profile = Profile.open(Sql.run(folder.resolve("msprof_20260101000000.db"), """
                CREATE TABLE STRING_IDS (id, value); INSERT INTO STRING_IDS VALUES (1, 'hcom_allReduce__612_0_1'), (2, 'MatMul');
                CREATE TABLE RANK_DEVICE_MAP (rankId, deviceId);
                CREATE TABLE COMMUNICATION_OP (opName, groupName, startNs, endNs, connectionId, deviceId);
                INSERT INTO COMMUNICATION_OP VALUES (1, 0, 20, 50, 1, 2), (1, 0, 40, 50, 2, 3);
                CREATE TABLE TASK (startNs, endNs, connectionId, deviceId, globalTaskId);
                INSERT INTO TASK VALUES (20, 50, 1, 2, 1), (40, 50, 2, 3, 2), (10, 40, 3, 3, 3);
                CREATE TABLE COMPUTE_TASK_INFO (name, globalTaskId); INSERT INTO COMPUTE_TASK_INFO VALUES (2, 3);
                """ + change));
        assertThat(profile.load(Needs.ALL).list())
                .map(rank -> rank.calls().size() + " of " + rank.calls().duration(0) + ", "
                        + rank.kernels().size())
                .containsExactly("1 of 30, 0", "1 of 10, 1");
        assertThat(profile.timeline(1).origin().device()).hasValue(3);
    }

    @ParameterizedTest
    @CsvSource({"ClusterCommunication, CommunicationGroupMapping", "ClusterCommAnalyzer, CommunicationGroup"})
    void aClusterDatabaseHasCallsLinksAndTheSplit(String prefix, String groups) throws SQLException {
        Sql.run(folder.resolve("cluster_analysis.db"), """
                CREATE TABLE @Time (step, rank_id, hccl_op_name, group_name, start_timestamp, elapsed_time, transit_time);
                INSERT INTO @Time VALUES ('step5', 2, 'hcom_allReduce__210_0_1', '9210', 1736410576435143.5, 3, 1),
                    ('step5', 6, 'hcom_allReduce__210_0_1', '9210', 1736410576437143.5, 1, 1), ('step5', 2, 'Total Op Info', '9210', 0, 3, 1);
                CREATE TABLE @Matrix (hccl_op_name, group_name, src_rank, dst_rank, transport_type, transit_size, transit_time);
                INSERT INTO @Matrix VALUES ('allreduce-total', '9210', 2.0, '6', 'RDMA', 4, 2), ('Total Op Info', '9210', 2.0, '6', 'RDMA', 4, 2);
                CREATE TABLE # (group_name, rank_set, pg_name); INSERT INTO # VALUES ('9210', '(2, 6)', 'dp');
                CREATE TABLE ClusterStepTraceTime (step, type, "index", computing, overlapped, communication_not_overlapped, free);
                INSERT INTO ClusterStepTraceTime VALUES ('5', 'rank', '2', 10, 1, 2, 3), ('5', 'stage', '(2, 6)', 99, 1, 2, 3);
                """.replace("@", prefix).replace("#", groups));
        RankData rank = load(folder).list().get(0);
        assertThat(rank.calls().start(0)).isEqualTo(1736410576435143500L);
        assertThat(rank.groups()).map(Group::toString).containsExactly("9210 (dp) of ranks 2, 6");
        assertThat(rank.links()).containsExactly(new Link("9210", 0, 1, "RDMA", 4_000_000, 2_000_000));
        assertThat(rank.transits()).containsEntry("9210", Duration.ofMillis(1));
        assertThat(rank.deviceUse()
                        .totals(DeviceUse.Section.STATES)
                        .inSteps(step -> true)
                        .get("COMPUTE")
                        .sum())
                .isEqualTo(9000);
        Cluster.of(1, 1, 2).steps(1).simulate().writeAscend(folder);
        assertThat(load(folder).warnings()).isEmpty();
    }
}
