package dev.rankscope.formats.sqlite;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Longs;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.TemporaryFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import org.sqlite.SQLiteJDBCLoader;

/** A SQLite file, opened so that nothing is written beside it and exactly its committed rows are read. The host program
 * chooses the driver's version. */
public final class Database implements AutoCloseable {
    /** Takes one row. */
    public interface RowReader {
        void read(Row row) throws SQLException;
    }

    // Flags of sqlite3_open_v2. Each connection stays on one thread, so it needs no mutex.
    private static final int READ_ONLY = 0x1;
    private static final int READ_WRITE = 0x2;
    private static final int URI_NAME = 0x40;
    private static final int NO_MUTEX = 0x8000;

    /** As for a string in JSON. The longest real cell lists the groups of a job. */
    private static final int MAX_CELL_BYTES = 16 << 20;

    private static final long MAPPED_BYTES = 1L << 28;

    /** Starts a live rollback journal, and ends one that belongs to a transaction over several databases. */
    private static final long JOURNAL_MAGIC = 0xd9d505f920a163d7L;

    private static final boolean IS_TESTED_DRIVER =
            SQLiteJDBCLoader.getVersion().equals(NativeRow.DRIVER_VERSION);

    private final Connection connection;
    private final @Nullable TemporaryFolder copy;
    private final Set<String> tables = new HashSet<>();

    private Database(Connection connection, @Nullable TemporaryFolder copy) {
        this.connection = connection;
        this.copy = copy;
    }

    /** Does something with an open database. */
    public interface Use {
        void with(Database database) throws SQLException;
    }

    /** Opens a file, uses it and closes it. Whatever SQLite objects to is bad input. */
    public static void read(Path file, Consumer<String> warnings, Use use) throws IOException {
        try (Database database = open(file, warnings)) {
            database.each(
                    "SELECT name FROM sqlite_master WHERE type = 'table'", row -> database.tables.add(row.text(0)));
            use.with(database);
        } catch (SQLException e) {
            throw new InputException(
                    file + " is not an intact profiler database: " + e.getMessage() + ". Export or copy it again.", e);
        }
    }

    private static Database open(Path file, Consumer<String> warnings) throws IOException, SQLException {
        Path real = file.toRealPath();
        List<String> sideFiles = new ArrayList<>();
        if (Files.isRegularFile(side(real, "-wal")) && Files.size(side(real, "-wal")) > 0) {
            sideFiles.add("-wal");
        }
        if (hasHotJournal(file, side(real, "-journal"))) {
            sideFiles.add("-journal");
            warnings.accept(
                    file.getFileName()
                            + " was copied or left in the middle of a transaction, which its journal undid. The export may be incomplete.");
        }
        if (sideFiles.isEmpty()) {
            return new Database(connect(real.toUri().toASCIIString() + "?immutable=1", READ_ONLY), null);
        }
        // An immutable open would ignore the side files, and any other would write to the input or beside it.
        TemporaryFolder folder = TemporaryFolder.create();
        try {
            Path copy = folder.path().resolve("copy.db");
            for (String suffix : Iterables.concat(List.of(""), sideFiles)) {
                // Copying the bytes alone leaves the copy writable, which a rollback needs.
                MoreFiles.asByteSource(side(real, suffix)).copyTo(MoreFiles.asByteSink(side(copy, suffix)));
            }
            return new Database(connect(copy.toUri().toASCIIString(), READ_WRITE), folder);
        } catch (IOException | SQLException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    private static Path side(Path database, String suffix) {
        return suffix.isEmpty()
                ? database
                : database.getFileSystem().provider().getPath(URI.create(database.toUri() + suffix));
    }

    private static boolean hasHotJournal(Path file, Path journal) throws IOException {
        if (!Files.isRegularFile(journal) || Files.size(journal) < 2 * Long.BYTES || !hasMagicAt(journal, 0)) {
            return false;
        }
        // Such a journal names a further file by its path, and SQLite would delete that file after the rollback.
        if (hasMagicAt(journal, Files.size(journal) - Long.BYTES)) {
            throw new InputException(file
                    + " has the journal of an unfinished transaction over several databases. Export or copy it again.");
        }
        return true;
    }

    private static boolean hasMagicAt(Path journal, long offset) throws IOException {
        return Arrays.equals(
                MoreFiles.asByteSource(journal).slice(offset, Long.BYTES).read(), Longs.toByteArray(JOURNAL_MAGIC));
    }

    private static Connection connect(String uri, int access) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("open_mode", Integer.toString(access | URI_NAME | NO_MUTEX));
        settings.setProperty("limit_length", Integer.toString(MAX_CELL_BYTES));
        settings.setProperty("mmap_size", Long.toString(MAPPED_BYTES));
        return new JDBC().connect("jdbc:sqlite:" + uri, settings);
    }

    public boolean has(String table) {
        return tables.contains(table);
    }

    /** Returns a table's columns, each with whether it is the primary key; none if there is no such table. */
    public Map<String, Boolean> columns(String table) throws SQLException {
        Map<String, Boolean> columns = new HashMap<>();
        eachOf(table, "PRAGMA table_info(" + table + ")", row -> columns.put(row.text(1), row.integer(5) == 1));
        return columns;
    }

    /** Returns the first of some tables that exists. */
    public Optional<String> anyOf(String... names) {
        return Stream.of(names).filter(this::has).findFirst();
    }

    /** Returns the text of a query's first cell, if the table exists and the query has a row. */
    public Optional<String> first(String table, String query) throws SQLException {
        List<String> cells = new ArrayList<>();
        eachOf(table, query + " LIMIT 1", row -> cells.add(row.text(0)));
        return cells.stream().findFirst();
    }

    /** Runs a query if the table exists. */
    public void eachOf(String table, String query, RowReader reader) throws SQLException {
        if (has(table)) {
            each(query, reader);
        }
    }

    public void each(String query, RowReader reader) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (IS_TESTED_DRIVER) {
                NativeRow.each(statement, query, reader);
            } else {
                JdbcRow.each(statement, query, reader);
            }
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        try {
            connection.close();
        } finally {
            if (copy != null) {
                copy.close();
            }
        }
    }
}
