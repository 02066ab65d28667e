package dev.rankscope.formats.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/**
 * A row read through the driver's binding of SQLite's C interface. A {@code ResultSet} takes locks and makes an object
 * for each cell, which adds 40% to a whole diagnosis. The binding is no stable API, so it is used only on the version
 * of the driver that this was compiled and tested against.
 */
record NativeRow(DB database, long statement) implements Row {
    static final String DRIVER_VERSION = "3.54.1.0";

    static void each(Statement statement, String query, Database.RowReader reader) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            if (rows.next()) {
                statement.unwrap(CoreStatement.class).pointer.safeRunConsume((database, pointer) -> {
                    NativeRow row = new NativeRow(database, pointer);
                    do {
                        reader.read(row);
                    } while (row.advance());
                });
            }
        }
    }

    @Override
    public long number(int column) throws SQLException {
        return database.column_long(statement, column);
    }

    @Override
    public byte @Nullable [] blob(int column) throws SQLException {
        return database.column_blob(statement, column);
    }

    @Override
    public String text(int column) throws SQLException {
        return database.column_type(statement, column) == Codes.SQLITE_FLOAT
                ? Double.toString(database.column_double(statement, column))
                : new String(bytes(column), UTF_8);
    }

    private boolean advance() throws SQLException {
        int status = database.step(statement);
        if (status != Codes.SQLITE_ROW && status != Codes.SQLITE_DONE) {
            database.throwex(status);
        }
        return status == Codes.SQLITE_ROW;
    }
}
