package dev.rankscope.formats.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sqlite.SQLiteJDBCLoader;

class RowTest {
    @Test
    void theNativeBindingIsUsedWithTheDriverThatTheBuildChooses() {
        assertThat(SQLiteJDBCLoader.getVersion()).isEqualTo(NativeRow.DRIVER_VERSION);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "NULL|0,,0",
                "1736410576431631806|1736410576431631806,1736410576431631806,19",
                "'12'|12,12,2",
                "'é'|0,é,2",
                "x'41'|0,A,1",
                "0.5|0,0.5,3"
            })
    void bothWaysReadTheSameCell(String cell, String expected) throws SQLException {
        List<String> read = new ArrayList<>();
        Database.RowReader reader = row -> read.add(row.number(0) + "," + row.text(1) + "," + row.bytes(2).length);
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            String query = "SELECT c, c, c FROM (SELECT " + cell + " AS c)";
            NativeRow.each(statement, query, reader);
            JdbcRow.each(statement, query, reader);
        }
        assertThat(read).containsExactly(expected, expected);
    }
}
