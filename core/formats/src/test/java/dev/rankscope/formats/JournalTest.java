package dev.rankscope.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Needs;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies a database in the middle of a real transaction, as a user who does not wait for the export does. */
class JournalTest {
    private static final String NAME = "rank0_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db";

    @TempDir
    Path folder;

    private Path original;
    private Path copy;
    private Path journal;

    @BeforeEach
    void copyDuringATransaction() throws Exception {
        original = Cluster.of(2, 1, 1)
                .steps(40)
                .simulate()
                .writeAscend(folder.resolve("original"))
                .resolve(NAME);
        copy = Files.createDirectory(folder.resolve("copy")).resolve(original.getFileName());
        journal = Path.of(copy + "-journal");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + original);
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA cache_size = 1");
            statement.execute("BEGIN");
            statement.execute("UPDATE COMMUNICATION_OP SET endNs = startNs + 1");
            Files.copy(original, copy);
            Files.copy(Path.of(original + "-journal"), journal);
            statement.execute("ROLLBACK");
        }
    }

    private static long[] durations(Path database) {
        Calls calls = Profile.open(database).load(Needs.ALL).list().get(0).calls();
        return IntStream.range(0, calls.size()).mapToLong(calls::duration).toArray();
    }

    @Test
    void uncommittedPagesAreNotRead() throws IOException {
        byte[] before = Files.readAllBytes(copy);
        assertThat(durations(copy)).isEqualTo(durations(original));
        assertThat(Profile.open(copy).load(Needs.ALL).warnings()).anyMatch(warning -> warning.contains("journal"));
        assertThat(copy).hasBinaryContent(before);
        Files.delete(journal);
        assertThat(durations(copy)).as("without the journal, the copy is wrong").contains(1);
    }

    @Test
    void aJournalThatNamesAnotherFileIsRefused() throws IOException {
        Files.write(journal, Arrays.copyOf(Files.readAllBytes(journal), 8), StandardOpenOption.APPEND);
        assertThatThrownBy(() -> durations(copy))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("several databases");
    }
}
