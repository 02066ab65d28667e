package dev.rankscope.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** Reads the times, group, count and name of every Ascend call through plain JDBC, and analyses nothing. */
public final class Floor {
    private Floor() {}

    /** Reads the databases below a folder, and prints the time since the JVM started. */
    public static void main(String[] args) throws IOException {
        long checksum = read(Path.of(args[0]));
        System.out.println(ManagementFactory.getRuntimeMXBean().getUptime() + " ms, checksum " + checksum);
    }

    static long read(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".db")).toList().parallelStream()
                    .mapToLong(Floor::checksum)
                    .sum();
        }
    }

    private static long checksum(Path file) {
        SQLiteConfig config = new SQLiteConfig();
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setPragma(SQLiteConfig.Pragma.MMAP_SIZE, Long.toString(1L << 28));
        long sum = 0;
        try (Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri() + "?immutable=1");
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT startNs, endNs, groupName, count, value FROM COMMUNICATION_OP JOIN STRING_IDS ON id = opName")) {
            while (row.next()) {
                sum += row.getLong(1)
                        + row.getLong(2)
                        + row.getLong(3)
                        + row.getLong(4)
                        + row.getString(5).length();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
