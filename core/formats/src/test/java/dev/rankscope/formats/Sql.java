package dev.rankscope.formats;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Changes databases for tests. */
final class Sql {
    private Sql() {}

    static Path run(Path file, String statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(statements);
        }
        return file;
    }

    static Path shared(String name) {
        Path file = Path.of(System.getProperty("rankscope.root"), "../shared/data", name);
        assumeTrue(Files.exists(file), "../shared is absent");
        return file;
    }
}
