package dev.rankscope.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import org.sqlite.core.Codes;
import org.sqlite.core.DB;

/**
 * The row on which a query stands; columns count from 0. It asks the driver's own interface, since a {@code ResultSet}
 * takes several locks and makes an object for each cell, which doubles the time of a cold read.
 */
record Row(DB database, long statement) {
    private static final byte[] EMPTY = {};

    /** Returns 0 for a null, and parses a text. */
    long number(int column) throws SQLException {
        return database.column_long(statement, column);
    }

    int integer(int column) throws SQLException {
        return database.column_int(statement, column);
    }

    /** Returns the bytes of a text, which are none for a null. */
    byte[] bytes(int column) throws SQLException {
        byte[] bytes = database.column_blob(statement, column);
        return bytes == null ? EMPTY : bytes;
    }

    /** Returns a cell as text, which is empty for a null. A real number keeps more than SQLite's own 15 digits. */
    String text(int column) throws SQLException {
        return database.column_type(statement, column) == Codes.SQLITE_FLOAT
                ? Double.toString(database.column_double(statement, column))
                : new String(bytes(column), UTF_8);
    }

    /** Moves on, and returns whether there is another row. */
    boolean advance() throws SQLException {
        int status = database.step(statement);
        if (status != Codes.SQLITE_ROW && status != Codes.SQLITE_DONE) {
            database.throwex(status);
        }
        return status == Codes.SQLITE_ROW;
    }
}
