package dev.rankscope.formats.ascend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.Text;
import dev.rankscope.formats.DataTypes;
import dev.rankscope.formats.chrome.TraceEvent;
import dev.rankscope.formats.json.Json;
import dev.rankscope.formats.sqlite.Database;
import dev.rankscope.formats.sqlite.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import tools.jackson.core.JacksonException;

/** Reads the main database of an Ascend capture, in any schema version. */
final class AscendDatabase {
    private static final ImmutableList<String> DATA_TYPES = ImmutableList.of(
            "INT8", "INT16", "INT32", "FP16", "FP32", "INT64", "UINT64", "UINT8", "UINT16", "UINT32", "FP64", "BFP16",
            "INT128", "", "HIF8", "FP8E4M3", "FP8E5M2", "FP8E8M0");
    private static final int PYTHON_FRAME = 50003;

    private final Database database;
    private final RankRecorder recorder;
    private final LongObjectHashMap<String> strings = new LongObjectHashMap<>();
    private final Optional<AscendDevice> device;
    private final boolean detailed;
    private long timeless;

    private AscendDatabase(Database database, RankRecorder recorder, Optional<AscendDevice> device, boolean detailed) {
        this.device = device;
        this.detailed = detailed;
        this.database = database;
        this.recorder = recorder;
    }

    /**
     * Reads what is needed, and the rank too unless the caller knows it. If no device is chosen and the file has several
     * ranks, it returns their devices and reads nothing.
     */
    @CanIgnoreReturnValue
    static List<AscendDevice> read(
            Path file,
            Needs needs,
            boolean rankKnown,
            Optional<AscendDevice> device,
            RankRecorder recorder,
            AscendMetadata metadata)
            throws IOException {
        List<AscendDevice> several = new ArrayList<>();
        Database.read(file, recorder::warn, database -> {
            if (!database.has("STRING_IDS")) {
                throw new InputException(file
                        + " is named like an Ascend profile, but has no STRING_IDS table. Export or copy it again.");
            }
            if (device.isEmpty() && several.addAll(AscendDevice.several(database, rankKnown))) {
                return;
            }
            AscendDatabase reader = new AscendDatabase(database, recorder, device, needs.hasRuntimeCalls());
            reader.identity(rankKnown, metadata);
            device.ifPresent(chosen -> recorder.rank(chosen.rank()).device(chosen.id()));
            reader.steps();
            if (needs.has(Needs.Part.CALLS) && database.has("COMMUNICATION_OP")) {
                reader.calls(metadata);
            }
            if (needs.hasDeviceWork() && database.has("TASK") && database.has("COMPUTE_TASK_INFO")) {
                reader.kernels();
            }
            if (reader.detailed) {
                reader.runtimeCalls();
            }
            if (needs.hasHostSlices()) {
                reader.hostSlices();
            }
            if (reader.timeless > 0) {
                recorder.warn("set aside " + Text.count(reader.timeless, "row") + " without a time.");
            }
        });
        return several;
    }

    private void identity(boolean rankKnown, AscendMetadata metadata) throws SQLException {
        database.eachOf(
                "RANK_DEVICE_MAP",
                "SELECT ifnull(rankId, -1), ifnull(deviceId, -1) FROM RANK_DEVICE_MAP ORDER BY 1 DESC LIMIT 1",
                row -> {
                    if (!rankKnown) {
                        recorder.rank(row.integer(0));
                    }
                    recorder.device(row.integer(1));
                });
        database.eachOf(
                "HOST_INFO",
                "SELECT hostUid, hostName FROM HOST_INFO LIMIT 1",
                row -> recorder.host(row.text(0), row.text(1)));
        database.eachOf(
                "META_DATA",
                "SELECT name, value FROM META_DATA WHERE name IN ('distributed_args', 'parallel_group_info')",
                row -> {
                    try {
                        metadata.read(row.text(0), Json.tree(row.text(1)));
                    } catch (JacksonException e) {
                        recorder.warn("skipped its damaged " + row.text(0) + ".");
                    }
                });
    }

    private void steps() throws SQLException {
        Set<Integer> marked = new HashSet<>();
        database.eachOf("STEP_TIME", "SELECT id, startNs, endNs FROM STEP_TIME", row -> {
            marked.add(row.integer(0));
            recorder.step(row.integer(0), row.number(1), row.number(2));
        });
        if (marked.isEmpty()) {
            database.eachOf(
                    "PYTORCH_API",
                    "SELECT s.value, p.startNs, p.endNs FROM PYTORCH_API p JOIN STRING_IDS s ON s.id = p.name WHERE s.value GLOB 'ProfilerStep#[0-9]*'",
                    row -> recorder.step(TraceEvent.stepNumber(row.text(0)), row.number(1), row.number(2)));
        }
    }

    private void calls(AscendMetadata metadata) throws SQLException {
        Map<String, Boolean> columns = database.columns("COMMUNICATION_OP");
        // Count and type share a column, since each column of each row is a call into native code.
        String size = columns.containsKey("count") && columns.containsKey("dataType")
                ? "ifnull(o.count << 16 | o.dataType, -1)"
                : "-1";
        HcclNames names = new HcclNames();
        LaunchQuery launches = launchesOf(columns);
        database.each(
                "SELECT o.startNs, o.endNs, s.value, o.groupName, " + size + ", " + launches.column
                        + " FROM COMMUNICATION_OP o LEFT JOIN STRING_IDS s ON s.id = o.opName" + launches.join
                        + " WHERE " + owned(columns),
                row -> {
                    byte[] name = row.bytes(2);
                    long group = row.number(3);
                    long packed = row.number(4);
                    CallKind kind = names.recall(name, group, packed);
                    if (kind == null) {
                        int type = (int) (packed & 0xffff);
                        long bytes = packed < 0 || type >= DATA_TYPES.size()
                                ? -1
                                : DataTypes.bytes(packed >> 16, DATA_TYPES.get(type));
                        kind = HcclNames.sized(names.parse(new String(name, UTF_8)), bytes);
                        kind = string(group).isEmpty() ? kind : kind.inGroup(metadata.named(string(group)));
                        names.remember(group, packed, kind);
                    }
                    long start = row.number(0);
                    long end = row.number(1);
                    if (hasTime(start, end)) {
                        recorder.call(kind, names.sequence(), launches.read(row, 5), start, end);
                    }
                });
    }

    private void kernels() throws SQLException {
        Map<String, Boolean> columns = database.columns("TASK");
        LaunchQuery launches = launchesOf(columns);
        boolean streams = detailed && columns.containsKey("streamId");
        Track anyStream = new Track.DeviceStream(0, 0);
        database.each(
                "SELECT o.startNs, o.endNs, c.name, " + launches.column + (streams ? ", o.streamId" : "")
                        + " FROM TASK o JOIN COMPUTE_TASK_INFO c ON c.globalTaskId = o.globalTaskId" + launches.join
                        + " WHERE " + owned(columns),
                row -> {
                    long start = row.number(0);
                    long end = row.number(1);
                    if (hasTime(start, end)) {
                        recorder.kernel(
                                string(row.number(2)),
                                streams ? new Track.DeviceStream(0, row.number(4)) : anyStream,
                                launches.read(row, 3),
                                start,
                                end);
                    }
                });
        // Finding the copies is a second pass over all tasks, which a diagnosis does not repay.
        if (streams && columns.containsKey("taskType")) {
            database.each(
                    "SELECT o.startNs, o.endNs, " + launches.column
                            + ", o.streamId FROM TASK o WHERE o.taskType IN (SELECT id FROM STRING_IDS WHERE value = 'MEMCPY_ASYNC') AND "
                            + owned(columns),
                    row -> recorder.copy(
                            "MEMCPY_ASYNC",
                            new Track.DeviceStream(0, row.number(3)),
                            launches.read(row, 2),
                            row.number(0),
                            row.number(1)));
        }
    }

    /** How a query on device work, whose table it calls {@code o}, gets each row's launch. */
    private record LaunchQuery(String column, String join, boolean byId) {
        Launch read(Row row, int index) throws SQLException {
            long value = row.number(index);
            return byId || value < 0 ? Launch.by(value) : Launch.at(value);
        }
    }

    private String owned(Map<String, Boolean> columns) {
        return device.map(chosen -> chosen.owns(columns)).orElse("1");
    }

    private String runtimeTable() {
        return database.has("CANN_API") ? "CANN_API" : "API";
    }

    /** A digest needs only the time of each launch, and SQLite finds that without handing over every runtime call. */
    private LaunchQuery launchesOf(Map<String, Boolean> columns) throws SQLException {
        Boolean unique = database.columns(runtimeTable()).get("connectionId");
        if (unique == null || !columns.containsKey("connectionId")) {
            return new LaunchQuery("o.startNs", "", false);
        } else if (detailed) {
            return new LaunchQuery("ifnull(o.connectionId, -1)", "", true);
        }
        String source = unique
                ? runtimeTable()
                : "(SELECT connectionId, min(startNs) AS startNs FROM " + runtimeTable() + " GROUP BY connectionId)";
        return new LaunchQuery(
                "ifnull(a.startNs, -1)", " LEFT JOIN " + source + " a ON a.connectionId = o.connectionId", false);
    }

    private void runtimeCalls() throws SQLException {
        Map<String, Boolean> columns = database.columns(runtimeTable());
        if (columns.containsKey("connectionId")) {
            BinaryOperator<String> or = (column, otherwise) ->
                    columns.containsKey(column) ? "ifnull(" + column + ", " + otherwise + ")" : otherwise;
            // Of the calls that share an id, the last one recorded is the launch, and that should be the earliest.
            database.each(
                    "SELECT " + or.apply("name", "-1") + ", " + or.apply("globalTid", "0")
                            + ", ifnull(connectionId, -1), startNs, " + or.apply("endNs", "startNs") + " FROM "
                            + runtimeTable()
                            + (columns.getOrDefault("connectionId", false) ? "" : " ORDER BY startNs DESC"),
                    row -> recorder.runtimeCall(
                            string(row.number(0)), row.number(1), row.number(2), row.number(3), row.number(4)));
        }
    }

    private void hostSlices() throws SQLException {
        Map<String, Boolean> columns = database.columns("PYTORCH_API");
        String sequence = columns.containsKey("sequenceNumber") ? "ifnull(sequenceNumber, -1)" : "-1";
        String frames = columns.containsKey("type") ? " WHERE type IS NOT " + PYTHON_FRAME : "";
        database.eachOf(
                "PYTORCH_API",
                "SELECT name, globalTid, startNs, endNs, " + sequence + " FROM PYTORCH_API" + frames,
                row -> AscendSlices.record(
                        recorder, string(row.number(0)), row.number(1), row.number(2), row.number(3), row.number(4)));
        database.eachOf(
                "MSTX_EVENTS",
                "SELECT message, globalTid, startNs, endNs FROM MSTX_EVENTS WHERE endNs > startNs",
                row -> recorder.range(string(row.number(0)), row.number(1), row.number(2), row.number(3)));
        database.eachOf(
                "GC_RECORD",
                "SELECT globalTid, startNs, endNs FROM GC_RECORD",
                row -> recorder.range("Python GC", row.number(0), row.number(1), row.number(2)));
    }

    private boolean hasTime(long start, long end) {
        boolean missing = start == 0 && (end == 0 || end > Duration.ofDays(1).toNanos());
        timeless += missing ? 1 : 0;
        return !missing;
    }

    private String string(long id) throws SQLException {
        String known = strings.get(id);
        if (known == null) {
            strings.put(id, "");
            database.each("SELECT value FROM STRING_IDS WHERE id = " + id, row -> strings.put(id, row.text(0)));
            return strings.get(id);
        }
        return known;
    }
}
