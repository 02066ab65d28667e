package dev.rankscope.benchmarks;

import com.google.common.collect.ImmutableList;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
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

/** Reads the rows of Ascend's calls, kernels and operators, or of an Nsight export's events, through plain JDBC, and analyses nothing. */
public final class Floor {
    private static final ImmutableList<String> ASCEND = ImmutableList.of(
            "SELECT startNs, endNs, groupName, count, value FROM COMMUNICATION_OP JOIN STRING_IDS ON id = opName",
            "SELECT startNs, endNs, name FROM TASK JOIN COMPUTE_TASK_INFO USING (globalTaskId)",
            "SELECT name, globalTid, startNs, endNs, sequenceNumber FROM PYTORCH_API");
    private static final ImmutableList<String> NSIGHT = ImmutableList.of(
            "SELECT start, end, globalPid, deviceId, streamId, correlationId, demangledName FROM CUPTI_ACTIVITY_KIND_KERNEL",
            "SELECT start, end, globalTid, correlationId, nameId FROM CUPTI_ACTIVITY_KIND_RUNTIME",
            "SELECT start, end, globalTid, ifnull(text, value) FROM NVTX_EVENTS LEFT JOIN StringIds ON id = textId");

    private Floor() {}

    /** Reads the databases below a folder, and prints the time since the JVM started. With a second argument, Rankscope reads them. */
    public static void main(String[] args) throws IOException {
        long checksum = args.length > 1
                ? Profile.open(args[0]).load(SlowRanks.NEEDS).list().size()
                : read(Path.of(args[0]));
        System.out.println(ManagementFactory.getRuntimeMXBean().getUptime() + " ms, checksum " + checksum);
    }

    static long read(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().matches(".*\\.(db|sqlite)")).toList().parallelStream()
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
                Statement statement = connection.createStatement()) {
            for (String query : file.toString().endsWith(".db") ? ASCEND : NSIGHT) {
                try (ResultSet row = statement.executeQuery(query)) {
                    int numbers = row.getMetaData().getColumnCount() - (query.contains("value") ? 1 : 0);
                    boolean named = numbers < row.getMetaData().getColumnCount();
                    while (row.next()) {
                        for (int column = 1; column <= numbers; column++) {
                            sum += row.getLong(column);
                        }
                        sum += named ? row.getString(numbers + 1).length() : 0;
                    }
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return sum;
    }
}
