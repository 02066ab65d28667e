package dev.rankscope.testkit;

import com.google.common.base.Strings;
import dev.rankscope.core.internal.Ids;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;

/** Writes one simulated rank as an Ascend database. */
final class AscendWriter {
    private static final String SCHEMA = """
            CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
            CREATE TABLE META_DATA (name TEXT, value TEXT);
            CREATE TABLE RANK_DEVICE_MAP (rankId INTEGER, deviceId INTEGER);
            CREATE TABLE HOST_INFO (hostUid TEXT, hostName TEXT);
            CREATE TABLE STEP_TIME (id INTEGER, startNs INTEGER, endNs INTEGER);
            CREATE TABLE COMMUNICATION_OP (opName INTEGER, startNs INTEGER, endNs INTEGER, connectionId INTEGER,
                groupName INTEGER, opId INTEGER PRIMARY KEY, relay INTEGER, retry INTEGER, dataType INTEGER,
                algType INTEGER, count NUMERIC, opType INTEGER);
            CREATE TABLE CANN_API (startNs INTEGER, endNs INTEGER, type INTEGER, globalTid INTEGER,
                connectionId INTEGER PRIMARY KEY, name INTEGER);
            CREATE TABLE TASK (startNs INTEGER, endNs INTEGER, deviceId INTEGER, connectionId INTEGER,
                globalTaskId INTEGER, streamId INTEGER);
            CREATE TABLE COMPUTE_TASK_INFO (name INTEGER, globalTaskId INTEGER PRIMARY KEY, opType INTEGER);
            CREATE TABLE PYTORCH_API (startNs TEXT, endNs TEXT, globalTid INTEGER, connectionId INTEGER, name INTEGER,
                sequenceNumber INTEGER, type INTEGER);
            CREATE TABLE MSTX_EVENTS (startNs INTEGER, endNs INTEGER, eventType INTEGER, message INTEGER, globalTid INTEGER);
            """;
    private static final int BF16 = 11;
    private static final long THREAD = (1000L << 32) + 1000;

    private final SqliteFile out;
    private final Ids<String> strings = new Ids<>();
    private long launches;

    private AscendWriter(SqliteFile out) {
        this.out = out;
    }

    static void write(Settings settings, RankLog log, Path file) throws IOException {
        SqliteFile.write(file, SCHEMA, out -> new AscendWriter(out).fill(settings, log));
    }

    private void fill(Settings settings, RankLog log) throws SQLException {
        out.insert("RANK_DEVICE_MAP", log.rank, log.rank % settings.ranksPerHost);
        out.insert("HOST_INFO", Integer.toString(log.rank / settings.ranksPerHost), settings.host(log.rank));
        out.insert("META_DATA", "SCHEMA_VERSION", "1.0.0");
        if (settings.metadata) {
            out.insert("META_DATA", "distributed_args", "{\"world_size\": " + settings.size() + "}");
            out.insert(
                    "META_DATA",
                    "parallel_group_info",
                    log.groups.stream()
                            .map(group -> "\"" + group.name() + "\": {\"group_name\": \"" + group.role()
                                    + "\", \"global_ranks\": " + group.ranks() + "}")
                            .collect(Collectors.joining(", ", "{", "}")));
        }
        log.capture((activity, start, end, number, launched) -> {
            int name = strings.of(activity.name());
            switch (activity.sort()) {
                case STEP -> out.insert("STEP_TIME", number, start, end);
                case SYNC ->
                    out.insert("CANN_API", start, end, 10000, THREAD, ++launches, strings.of("aclrtSynchronizeEvent"));
                case KERNEL -> {
                    out.insert("TASK", start, end, 0, launch(launched, start, name), launches, 2);
                    out.insert("COMPUTE_TASK_INFO", name, launches, name);
                }
                case CALL -> {
                    String operation = "hcom_" + activity.name() + "__"
                            + Strings.padStart(
                                    Integer.toString(
                                            Math.floorMod(activity.groupName().hashCode(), 1000)),
                                    3,
                                    '0')
                            + "_" + number + "_1";
                    out.insert(
                            "COMMUNICATION_OP",
                            strings.of(operation),
                            start,
                            end,
                            launch(launched, start, name),
                            strings.of(activity.groupName()),
                            launches,
                            0,
                            0,
                            BF16,
                            strings.of("RING"),
                            activity.elements(!activity.name().equals("reduceScatter")),
                            name);
                }
                case RANGE, OPERATOR -> {
                    if (activity.name().equals(settings.task) || activity.name().startsWith("Transformer")) {
                        out.insert("MSTX_EVENTS", start, end, 2, name, THREAD);
                    } else {
                        out.insert("PYTORCH_API", start, end, THREAD, -1, name, number, 50001);
                    }
                }
            }
        });
        for (int id = 0; id < strings.size(); id++) {
            out.insert("STRING_IDS", id, strings.get(id));
        }
    }

    private long launch(long launched, long start, int name) throws SQLException {
        launches++;
        if (launched != RankLog.NOT_CAPTURED) {
            long from = RankLog.launchTime(launched, start);
            out.insert("CANN_API", from, from + Feeder.IN_RUNTIME, 10000, THREAD, launches, name);
        }
        return launches;
    }
}
