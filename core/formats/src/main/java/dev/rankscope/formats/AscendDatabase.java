package dev.rankscope.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JacksonException;

/** Reads the main database of an Ascend capture, in any schema version. */
final class AscendDatabase {
    private static final ImmutableList<String> DATA_TYPES = ImmutableList.of(
            "INT8", "INT16", "INT32", "FP16", "FP32", "INT64", "UINT64", "UINT8", "UINT16", "UINT32", "FP64", "BFP16",
            "INT128");
    private static final int PYTHON_FRAME = 50003;

    private final Database database;
    private final RankRecorder recorder;
    private final Map<Long, String> strings = new HashMap<>();
    private long timeless;

    private AscendDatabase(Database database, RankRecorder recorder) {
        this.database = database;
        this.recorder = recorder;
    }

    /** Reads what is needed, and the rank too unless the caller knows it. */
    static void read(Path file, Needs needs, boolean rankKnown, RankRecorder recorder, AscendMetadata metadata)
            throws IOException {
        Database.read(file, recorder::warn, database -> {
            if (!database.has("STRING_IDS")) {
                throw new InputException(file
                        + " is named like an Ascend profile, but has no STRING_IDS table. Export or copy it again.");
            }
            AscendDatabase reader = new AscendDatabase(database, recorder);
            reader.identity(rankKnown, metadata);
            reader.steps();
            if (needs.has(Needs.Part.CALLS) && database.has("COMMUNICATION_OP")) {
                reader.calls(metadata);
            }
            if (needs.has(Needs.Part.COMPUTE) && database.has("TASK") && database.has("COMPUTE_TASK_INFO")) {
                reader.kernels();
            }
            if (needs.hasHostSlices()) {
                reader.hostSlices();
            }
            if (reader.timeless > 0) {
                recorder.warn("set aside " + Text.count(reader.timeless, "row") + " without a time.");
            }
        });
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
        database.each(
                "SELECT o.startNs, o.endNs, s.value, o.groupName, " + size
                        + ", ifnull(a.startNs, o.startNs) FROM COMMUNICATION_OP o LEFT JOIN STRING_IDS s ON s.id = o.opName"
                        + launchOf("o", columns),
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
                        kind = names.parse(new String(name, UTF_8)).withBytes(bytes);
                        kind = string(group).isEmpty() ? kind : kind.inGroup(metadata.named(string(group)));
                        names.remember(group, packed, kind);
                    }
                    long start = row.number(0);
                    long end = row.number(1);
                    if (hasTime(start, end)) {
                        recorder.call(kind, names.sequence(), row.number(5), start, end);
                    }
                });
    }

    private void kernels() throws SQLException {
        Map<String, Boolean> computes = new HashMap<>();
        database.each(
                "SELECT o.startNs, o.endNs, c.name, ifnull(a.startNs, o.startNs) FROM TASK o JOIN COMPUTE_TASK_INFO c ON c.globalTaskId = o.globalTaskId"
                        + launchOf("o", database.columns("TASK")),
                row -> {
                    long start = row.number(0);
                    long end = row.number(1);
                    String name = string(row.number(2));
                    if (computes.computeIfAbsent(name, AscendDatabase::isCompute) && hasTime(start, end)) {
                        recorder.kernel(name, row.number(3), start, end);
                    }
                });
    }

    /** HCCL also runs as vector and AI CPU kernels, whose time is mostly waiting. */
    static boolean isCompute(String kernel) {
        return !kernel.startsWith("hcom_") && !kernel.startsWith("aiv_") && !kernel.endsWith("AicpuKernel");
    }

    /** Returns a join that gives each row's launch as {@code a.startNs}. */
    private String launchOf(String alias, Map<String, Boolean> columns) throws SQLException {
        String table = database.has("CANN_API") ? "CANN_API" : "API";
        Boolean unique = database.columns(table).get("connectionId");
        if (unique == null || !columns.containsKey("connectionId")) {
            return " LEFT JOIN (SELECT NULL AS startNs) a";
        }
        String source = unique
                ? table
                : "(SELECT connectionId, min(startNs) AS startNs FROM " + table + " GROUP BY connectionId)";
        return " LEFT JOIN " + source + " a ON a.connectionId = " + alias + ".connectionId";
    }

    private void hostSlices() throws SQLException {
        Map<String, Boolean> columns = database.columns("PYTORCH_API");
        String sequence = columns.containsKey("sequenceNumber") ? "ifnull(sequenceNumber, -1)" : "-1";
        String frames = columns.containsKey("type") ? " WHERE type IS NOT " + PYTHON_FRAME : "";
        database.eachOf(
                "PYTORCH_API",
                "SELECT name, globalTid, startNs, endNs, " + sequence + " FROM PYTORCH_API" + frames,
                row -> hostSlice(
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

    /** Ascend files annotations among the operators, which only their names and sequence numbers tell apart. */
    static void hostSlice(RankRecorder recorder, String name, long thread, long start, long end, long sequence) {
        if (sequence >= 0
                || name.startsWith("aten::")
                || name.startsWith("autograd::")
                || name.startsWith("npu::")
                || name.startsWith("c10d::")) {
            recorder.operator(name, thread, start, end, sequence);
        } else if (!name.startsWith(TraceEvent.STEP)) {
            recorder.range(name, thread, start, end);
        }
    }

    private boolean hasTime(long start, long end) {
        boolean missing = start == 0 && (end == 0 || end > Duration.ofDays(1).toNanos());
        timeless += missing ? 1 : 0;
        return !missing;
    }

    private String string(long id) throws SQLException {
        String known = strings.get(id);
        if (known == null) {
            database.each("SELECT value FROM STRING_IDS WHERE id = " + id, row -> strings.put(id, row.text(0)));
            return strings.computeIfAbsent(id, missing -> "");
        }
        return known;
    }
}
