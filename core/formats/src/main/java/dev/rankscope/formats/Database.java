package dev.rankscope.formats;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.rankscope.core.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.CoreStatement;

/** A SQLite file, opened so that nothing is written beside it and no row is missed. */
final class Database implements AutoCloseable {
    /** Takes one row. */
    interface RowReader {
        void read(Row row) throws SQLException;
    }

    private final Connection connection;
    private final @Nullable Path copy;
    private final Set<String> tables = new HashSet<>();

    private Database(Connection connection, @Nullable Path copy) {
        this.connection = connection;
        this.copy = copy;
    }

    /** Does something with an open database. */
    interface Use {
        void with(Database database) throws SQLException;
    }

    /** Opens a file, uses it and closes it. Whatever SQLite objects to is bad input. */
    static void read(Path file, Use use) throws IOException {
        try (Database database = open(file)) {
            database.each(
                    "SELECT name FROM sqlite_master WHERE type = 'table'", row -> database.tables.add(row.text(0)));
            use.with(database);
        } catch (SQLException e) {
            throw new InputException(
                    file + " is not an intact profiler database: " + e.getMessage() + ". Export or copy it again.", e);
        }
    }

    private static Database open(Path file) throws IOException, SQLException {
        Path real = file.toRealPath();
        Path log = real.resolveSibling(real.getFileName() + "-wal");
        if (!Files.exists(log) || Files.size(log) == 0) {
            return new Database(connect(real.toUri().toASCIIString() + "?immutable=1"), null);
        }
        // An immutable open would miss the log's rows, and any other would write an index beside it.
        Path copy = Files.createTempDirectory("rankscope");
        try {
            Files.copy(log, copy.resolve("copy.db-wal"));
            return new Database(
                    connect(Files.copy(real, copy.resolve("copy.db")).toUri().toASCIIString()), copy);
        } catch (IOException | SQLException e) {
            MoreFiles.deleteRecursively(copy, RecursiveDeleteOption.ALLOW_INSECURE);
            throw e;
        }
    }

    private static Connection connect(String uri) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setPragma(SQLiteConfig.Pragma.MMAP_SIZE, Long.toString(1L << 28));
        return config.createConnection("jdbc:sqlite:" + uri);
    }

    boolean has(String table) {
        return tables.contains(table);
    }

    /** Returns a table's columns, each with whether it is the primary key; none if there is no such table. */
    Map<String, Boolean> columns(String table) throws SQLException {
        Map<String, Boolean> columns = new HashMap<>();
        eachOf(table, "PRAGMA table_info(" + table + ")", row -> columns.put(row.text(1), row.integer(5) == 1));
        return columns;
    }

    /** Runs a query if the table exists. */
    void eachOf(String table, String query, RowReader reader) throws SQLException {
        if (has(table)) {
            each(query, reader);
        }
    }

    void each(String query, RowReader reader) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            if (rows.next()) {
                statement.unwrap(CoreStatement.class).pointer.safeRunConsume((database, pointer) -> {
                    Row row = new Row(database, pointer);
                    do {
                        reader.read(row);
                    } while (row.advance());
                });
            }
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        try {
            connection.close();
        } finally {
            if (copy != null) {
                MoreFiles.deleteRecursively(copy, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
    }
}
