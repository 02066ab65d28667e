package dev.rankscope.formats.sqlite;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The row on which a query stands; columns count from 0. */
public interface Row {
    /** Returns 0 for a null, and parses a text. */
    long number(int column) throws SQLException;

    /** Returns the bytes of a text, or null. */
    byte @Nullable [] blob(int column) throws SQLException;

    /** Returns a cell as text, which is empty for a null. A real number keeps more than SQLite's own 15 digits. */
    String text(int column) throws SQLException;

    default int integer(int column) throws SQLException {
        return (int) number(column);
    }

    /** Returns the bytes of a text, which are none for a null. */
    default byte[] bytes(int column) throws SQLException {
        byte[] bytes = blob(column);
        return bytes == null ? new byte[0] : bytes;
    }
}
