package dev.rankscope.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/** A new database that is filled in one transaction. */
final class SqliteFile {
    /** Inserts the rows. */
    interface Filler {
        void fill(SqliteFile file) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> inserts = new HashMap<>();

    private SqliteFile(Connection connection) {
        this.connection = connection;
    }

    static void write(Path file, String schema, Filler filler) throws IOException {
        // A property, since older drivers lack the setter. Without it every insert is followed by a query.
        Properties options = new Properties();
        options.setProperty("jdbc.get_generated_keys", "false");
        try (Connection connection =
                        JDBC.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString(), options);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;" + schema);
            connection.setAutoCommit(false);
            filler.fill(new SqliteFile(connection));
            connection.commit();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    void insert(String table, @Nullable Object... values) throws SQLException {
        PreparedStatement insert = inserts.get(table);
        if (insert == null) {
            insert = connection.prepareStatement(
                    "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(values.length - 1) + ")");
            inserts.put(table, insert);
        }
        for (int i = 0; i < values.length; i++) {
            insert.setObject(i + 1, values[i]);
        }
        insert.executeUpdate();
    }
}
