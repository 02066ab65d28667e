package dev.rankscope.formats.ascend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AscendDatabaseTest {
    private static final String OLDEST_SCHEMA = """
            CREATE TABLE STRING_IDS (id INTEGER, value TEXT);
            INSERT INTO STRING_IDS VALUES (1, 'hcom_allReduce__612_7_1'), (600000000, 'group_name_0'), (3, 'hcom_allReduce__612_8_1'), (4, 'ProfilerStep#3');
            CREATE TABLE COMMUNICATION_OP (opName, startNs, endNs, connectionId, groupName, opId);
            INSERT INTO COMMUNICATION_OP VALUES (1, 1736410576431631806, 1736410576431631906, 5, 600000000, 1);
            CREATE TABLE API (startNs, connectionId);
            INSERT INTO API VALUES (1736410576431631001, 5), (1736410576431631002, 5);
            CREATE TABLE PYTORCH_API (startNs TEXT, endNs TEXT, globalTid, name);
            INSERT INTO PYTORCH_API VALUES ('1736410576431631001', '1736410576431631003', 1, 4);
            """;

    @TempDir
    Path folder;

    private static Connection create(Path file, String... scripts) throws SQLException {
        Connection connection =
                DriverManager.getConnection("jdbc:sqlite:" + file.toUri().toASCIIString());
        try (Statement statement = connection.createStatement()) {
            for (String script : scripts) {
                statement.executeUpdate(script);
            }
        }
        return connection;
    }

    @Test
    void theOldestSchemaIsReadFromAnAwkwardPathWithNothingLeftBeside() throws Exception {
        Path awkward = Files.createDirectory(folder.resolve("a b?c#d%20e"));
        create(awkward.resolve("ascend_pytorch_profiler_2.db"), "PRAGMA journal_mode = WAL", OLDEST_SCHEMA)
                .close();
        RankData rank = Profile.open(folder).load(Needs.ALL).list().get(0);
        assertThat(rank.rank()).isEqualTo(2);
        assertThat(rank.steps()).containsExactly(new Step(3, 1736410576431631001L, 1736410576431631003L));
        assertThat(rank.calls().size()).isEqualTo(1);
        assertThat(rank.calls().kind(0))
                .extracting(CallKind::type, CallKind::group)
                .containsExactly("allReduce", Optional.of("group_name_0"));
        assertThat(rank.calls().hasBytes(0)).isFalse();
        assertThat(rank.calls().step(0)).isZero();
        assertThat(awkward.toFile().list()).hasSize(1);
    }

    @Test
    void rowsStillInTheWriteAheadLogAreRead() throws Exception {
        try (Connection writer = create(
                folder.resolve("ascend_pytorch_profiler_0.db"),
                OLDEST_SCHEMA,
                "PRAGMA journal_mode = WAL",
                "INSERT INTO COMMUNICATION_OP VALUES (3, 1736410576431632000, 1736410576431632100, 6, 600000000, 2)")) {
            String[] before = folder.toFile().list();
            Calls calls = Profile.open(folder).load(Needs.ALL).list().get(0).calls();
            assertThat(IntStream.range(0, calls.size()).map(calls::sequence)).containsExactly(7, 8);
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder(before);
            assertThat(writer.isClosed()).isFalse();
        }
    }

    @Test
    void emptyCellsAndUnknownTypesLeaveTheSizeUnknown() throws Exception {
        create(folder.resolve("ascend_pytorch_profiler_0.db"), OLDEST_SCHEMA, """
                        ALTER TABLE COMMUNICATION_OP ADD count; ALTER TABLE COMMUNICATION_OP ADD dataType;
                        DELETE FROM COMMUNICATION_OP;
                        INSERT INTO COMMUNICATION_OP VALUES (1, 10, 11, 5, NULL, 1, 5000000000, 4),
                            (1, 20, 21, 5, NULL, 2, 8, 65535), (1, 30, 31, 5, NULL, 3, 8, 36), (1, 40, 41, 5, NULL, 4, 8, -1),
                            (NULL, 50, 51, NULL, NULL, 5, NULL, 4);
                        """)
                .close();
        Calls calls = Profile.open(folder).load(Needs.ALL).list().get(0).calls();
        assertThat(IntStream.range(0, calls.size()).mapToLong(call -> calls.hasBytes(call) ? calls.bytes(call) : -1))
                .containsExactly(20_000_000_000L, -1L, -1L, -1L, -1L);
    }

    @Test
    void damageInTheMiddleOfATableIsNotTakenForItsEnd() throws Exception {
        Path file = folder.resolve("ascend_pytorch_profiler_0.db");
        create(file, "PRAGMA page_size = 4096", OLDEST_SCHEMA, """
                WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
                INSERT INTO COMMUNICATION_OP SELECT 1, i, i + 1, 5, 600000000, i FROM n
                """).close();
        assertThat(Profile.open(folder).load(Needs.ALL).list().get(0).calls().size())
                .isEqualTo(2000);
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, bytes.length - 2 * 4096, bytes.length - 4096, (byte) 0);
        Files.write(file, bytes);
        assertThatThrownBy(() -> Profile.open(folder).load(Needs.ALL))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("not an intact profiler database");
    }

    @Test
    void groupNamesHashAsHcclDoes() {
        assertThat(HcclNames.hash("group_name_0")).isEqualTo("5862276093215481612");
    }
}
