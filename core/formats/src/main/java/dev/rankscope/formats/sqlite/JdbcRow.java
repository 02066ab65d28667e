package dev.rankscope.formats.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row read through JDBC, which every version of the driver has. */
record JdbcRow(ResultSet rows) implements Row {
    static void each(Statement statement, String query, Database.RowReader reader) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            Row row = new JdbcRow(rows);
            while (rows.next()) {
                reader.read(row);
            }
        }
    }

    @Override
    public long number(int column) throws SQLException {
        return rows.getLong(column + 1);
    }

    @Override
    public byte @Nullable [] blob(int column) throws SQLException {
        return rows.getBytes(column + 1);
    }

    @Override
    public String text(int column) throws SQLException {
        Object cell = rows.getObject(column + 1);
        return cell instanceof byte[] bytes ? new String(bytes, UTF_8) : Objects.toString(cell, "");
    }
}
