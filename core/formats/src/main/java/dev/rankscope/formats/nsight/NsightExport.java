package dev.rankscope.formats.nsight;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.data.Track;
import dev.rankscope.formats.sqlite.Database;
import dev.rankscope.formats.sqlite.Row;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads an export, in which each process with kernels is a rank. Tables may be absent and their rows are unordered. The
 * file holds the job's environment too, so strings are looked up only by the ids of events.
 */
public final class NsightExport {
    private static final String CUPTI = "CUPTI_ACTIVITY_KIND_";
    private static final Pattern API_VERSION = Pattern.compile("_v\\d+$");
    private static final ImmutableMap<Integer, String> COPIES =
            ImmutableMap.of(1, "Memcpy HtoD", 2, "Memcpy DtoH", 8, "Memcpy DtoD", 9, "Memcpy HtoH", 10, "Memcpy PtoP");

    /** The bits of a global id below those of the process. */
    static final int THREAD_BITS = 24;

    /** One machine has far fewer, and each takes memory. */
    private static final int MOST_PROCESSES = 10_000;

    private final Path file;
    private final Database database;
    private final Needs needs;
    private final Reading reading;
    private final LongObjectHashMap<NsightProcess> processes = new LongObjectHashMap<>();
    private final LongObjectHashMap<String> strings = new LongObjectHashMap<>();

    private NsightExport(Path file, Database database, Needs needs, Reading reading) {
        this.file = file;
        this.database = database;
        this.needs = needs;
        this.reading = reading;
    }

    public static boolean isOne(Database database) {
        return database.has("StringIds")
                && database.anyOf("TARGET_INFO_SESSION_START_TIME", CUPTI + "KERNEL", "NVTX_EVENTS")
                        .isPresent();
    }

    public static List<RankData> read(Path file, Database database, Needs needs, Reading reading) throws SQLException {
        return new NsightExport(file, database, needs, reading).read();
    }

    private List<RankData> read() throws SQLException {
        String name = database.columns(CUPTI + "KERNEL").containsKey("demangledName") ? "demangledName" : "shortName";
        deviceWork(
                "KERNEL",
                name,
                true,
                (process, row, stream, launch) ->
                        process.recorder.kernel(string(row.number(5)), stream, launch, row.number(0), row.number(1)));
        deviceWork(
                "GRAPH_TRACE",
                "0",
                true,
                (process, row, stream, launch) -> process.graph(stream, launch, row.number(0), row.number(1)));
        if (processes.isEmpty()) {
            withoutKernels();
        }
        deviceWork(
                "MEMCPY",
                database.columns(CUPTI + "MEMCPY").containsKey("copyKind") ? "copyKind" : "0",
                false,
                (process, row, stream, launch) -> process.recorder.copy(
                        COPIES.getOrDefault(row.integer(5), "Memcpy"), stream, launch, row.number(0), row.number(1)));
        deviceWork(
                "MEMSET",
                "0",
                false,
                (process, row, stream, launch) ->
                        process.recorder.copy("Memset", stream, launch, row.number(0), row.number(1)));
        runtimeCalls();
        ranges();
        List<NsightProcess> all = Arrays.stream(processes.keys().toArray())
                .sorted()
                .mapToObj(processes::get)
                .toList();
        CaptureFacts.describe(file, database, all);
        List<NsightProcess> wanted =
                all.stream().filter(process -> process.wanted).toList();
        return reading.map(wanted.size(), i -> wanted.get(i).finish());
    }

    private interface Work {
        void record(NsightProcess process, Row row, Track stream, Launch launch) throws SQLException;
    }

    /** The row has the start, the end and, in column 5, the detail. Each column costs a native call, so two share one. */
    private void deviceWork(String kind, String detail, boolean makesRank, Work work) throws SQLException {
        database.eachOf(
                CUPTI + kind,
                "SELECT start, end, globalPid, deviceId << 32 | streamId, ifnull(correlationId, -1), " + detail
                        + " FROM " + CUPTI + kind,
                row -> {
                    long id = row.number(2) >>> THREAD_BITS;
                    NsightProcess process = makesRank ? process(id) : processes.get(id);
                    if (process != null && process.wanted) {
                        work.record(process, row, process.stream(row.number(3)), Launch.by(row.number(4)));
                    }
                });
    }

    @CanIgnoreReturnValue
    private NsightProcess process(long id) {
        NsightProcess process = processes.get(id);
        if (process == null) {
            if (processes.size() == MOST_PROCESSES) {
                throw new InputException(
                        file + " is past the limit of " + MOST_PROCESSES + " processes. Check that it is intact.");
            }
            process = new NsightProcess(file, id, needs, reading);
            processes.put(id, process);
        }
        return process;
    }

    /** A process that calls NCCL is a rank all the same. One that does not, such as verl's controller, is none. */
    private void withoutKernels() throws SQLException {
        database.eachOf(
                "NVTX_EVENTS",
                "SELECT DISTINCT globalTid >> " + THREAD_BITS + fromRanges() + " AND " + rangeName() + " GLOB 'nccl*'",
                row -> process(row.number(0))
                        .recorder
                        .warn(
                                "has no kernels, so its device work and NCCL calls are unknown. Record with --trace=cuda,nvtx."));
        if (processes.isEmpty()) {
            throw InputException.otherContent(
                    file
                            + " is an Nsight Systems export without kernels. If it is a worker's, record with --trace=cuda,nvtx.");
        }
    }

    private void runtimeCalls() throws SQLException {
        LongObjectHashMap<String> names = new LongObjectHashMap<>();
        database.eachOf(
                CUPTI + "RUNTIME",
                "SELECT start, end, globalTid, ifnull(correlationId, -1), nameId FROM " + CUPTI + "RUNTIME",
                row -> {
                    long thread = row.number(2);
                    NsightProcess process = processes.get(thread >>> THREAD_BITS);
                    if (process != null && process.wanted) {
                        long id = row.number(4);
                        String name = names.get(id);
                        if (name == null) {
                            name = API_VERSION.matcher(string(id)).replaceFirst("");
                            names.put(id, name);
                        }
                        long start = row.number(0);
                        process.steps.noteCall(start);
                        process.recorder.runtimeCall(name, lowBits(thread), row.number(3), start, row.number(1));
                    }
                });
    }

    private String rangeName() throws SQLException {
        return database.columns("NVTX_EVENTS").containsKey("textId")
                ? "ifnull(text, (SELECT value FROM StringIds WHERE id = textId))"
                : "text";
    }

    /** Types 59 and 60 are the nested and the free ranges. One that was open when the capture stopped has no end. */
    private static String fromRanges() {
        return " FROM NVTX_EVENTS WHERE eventType IN (59, 60) AND end IS NOT NULL";
    }

    private void ranges() throws SQLException {
        Payloads payloads = new Payloads(database);
        database.eachOf(
                "NVTX_EVENTS",
                "SELECT start, end, globalTid, " + rangeName() + ", " + payloads.columns + fromRanges(),
                row -> {
                    long thread = row.number(2);
                    NsightProcess process = processes.get(thread >>> THREAD_BITS);
                    if (process != null && process.wanted) {
                        String text = new String(row.bytes(3), UTF_8);
                        process.range(
                                text,
                                text.startsWith("nccl") ? payloads.of(row, 4) : Payloads.Payload.NONE,
                                lowBits(thread),
                                row.number(0),
                                row.number(1));
                    }
                });
    }

    /** Returns the thread of a global thread id, or the pid of a process's id. */
    static long lowBits(long id) {
        return id & ((1L << THREAD_BITS) - 1);
    }

    private String string(long id) throws SQLException {
        String known = strings.get(id);
        if (known == null) {
            known = database.first("StringIds", "SELECT value FROM StringIds WHERE id = " + id)
                    .orElse("");
            strings.put(id, known);
        }
        return known;
    }
}
