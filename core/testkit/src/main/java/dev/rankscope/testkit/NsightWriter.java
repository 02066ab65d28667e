package dev.rankscope.testkit;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.base.CaseFormat;
import com.google.common.hash.Hashing;
import dev.rankscope.core.internal.Ids;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes one simulated rank as the SQLite export of Nsight Systems, with NCCL's payloads where the job has metadata. */
final class NsightWriter {
    private static final String SCHEMA = """
            CREATE TABLE StringIds (id INTEGER NOT NULL PRIMARY KEY, value TEXT NOT NULL);
            CREATE TABLE META_DATA_EXPORT (name TEXT NOT NULL, value TEXT);
            CREATE TABLE META_DATA_CAPTURE (name TEXT NOT NULL, value TEXT);
            CREATE TABLE TARGET_INFO_SESSION_START_TIME (utcEpochNs INTEGER);
            CREATE TABLE TARGET_INFO_SYSTEM_ENV (name TEXT NOT NULL, value TEXT NOT NULL);
            CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start INTEGER NOT NULL, end INTEGER NOT NULL, deviceId INTEGER NOT NULL,
                streamId INTEGER NOT NULL, correlationId INTEGER, globalPid INTEGER, demangledName INTEGER NOT NULL, shortName INTEGER NOT NULL);
            CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start INTEGER NOT NULL, end INTEGER NOT NULL, globalTid INTEGER,
                correlationId INTEGER, nameId INTEGER NOT NULL, returnValue INTEGER NOT NULL);
            CREATE TABLE NVTX_EVENTS (start INTEGER NOT NULL, end INTEGER, eventType INTEGER NOT NULL, text TEXT, globalTid INTEGER,
                endGlobalTid INTEGER, textId INTEGER, domainId INTEGER, jsonText TEXT);
            """;
    private static final int NESTED_RANGE = 59;
    private static final int DOMAIN_NAME = 75;
    private static final int NCCL_DOMAIN = 1;

    private final Settings settings;
    private final RankLog log;
    private final SqliteFile out;
    private final Ids<String> strings = new Ids<>();
    private final long pid;
    private final long process;

    /** Until when each calling thread is busy. The simulator issues calls at one instant, which one thread cannot. */
    private final LongArrayList callers = new LongArrayList();

    private long correlation;

    private NsightWriter(Settings settings, RankLog log, SqliteFile out) {
        this.settings = settings;
        this.log = log;
        this.out = out;
        pid = 1000L + log.rank % settings.ranksPerHost;
        process = 1L << 48 | pid << 24;
    }

    static void write(Settings settings, RankLog log, Path file) throws IOException {
        SqliteFile.write(file, SCHEMA, out -> new NsightWriter(settings, log, out).fill());
    }

    private void fill() throws SQLException {
        out.insert("META_DATA_EXPORT", "EXPORT_SCHEMA_VERSION", "3.20.3");
        out.insert("META_DATA_CAPTURE", "PROCESS_0:ENVIRONMENT_VARIABLE", "RANK=\"" + log.rank + "\"");
        out.insert("META_DATA_CAPTURE", "PROCESS_0:ENVIRONMENT_VARIABLE", "WORLD_SIZE=\"" + settings.size() + "\"");
        out.insert("TARGET_INFO_SESSION_START_TIME", log.clock);
        out.insert("TARGET_INFO_SYSTEM_ENV", "Hostname", settings.host(log.rank));
        out.insert("NVTX_EVENTS", 0, null, DOMAIN_NAME, "NCCL", process | pid, null, null, NCCL_DOMAIN, null);
        log.capture((activity, begin, finish, number, launched) -> {
            long start = begin - log.clock;
            long end = finish - log.clock;
            OptionalLong launch = launched == RankLog.NOT_CAPTURED
                    ? OptionalLong.empty()
                    : OptionalLong.of(RankLog.launchTime(launched, begin) - log.clock);
            switch (activity.sort()) {
                case STEP -> range("training_step_" + number, start, end);
                case RANGE -> range(activity.name(), start, end);
                case OPERATOR ->
                    range(
                            activity.name() + (number < 0 ? "" : ", seq = " + number) + ", op_id = " + ++correlation,
                            start,
                            end);
                case SYNC -> runtimeCall(activity.name() + "_v3020", pid, start, end);
                case KERNEL -> kernel(activity.name(), 7, pid, launch, start, end);
                case CALL ->
                    kernel(
                            "ncclDevKernel_Generic(ncclDevKernelArgsStorage<(unsigned long)4096>)",
                            20 + log.groups.indexOf(activity.group()),
                            launch.isPresent() ? call(activity, launch.getAsLong()) : pid,
                            launch,
                            start,
                            end);
            }
        });
        for (int id = 0; id < strings.size(); id++) {
            out.insert("StringIds", id, strings.get(id));
        }
    }

    private void range(String name, long start, long end) throws SQLException {
        out.insert("NVTX_EVENTS", start, end, NESTED_RANGE, name, process | pid, null, null, 0, null);
    }

    private void runtimeCall(String name, long thread, long start, long end) throws SQLException {
        out.insert("CUPTI_ACTIVITY_KIND_RUNTIME", start, end, process | thread, ++correlation, strings.of(name), 0);
    }

    private void kernel(String name, int stream, long thread, OptionalLong launch, long start, long end)
            throws SQLException {
        if (launch.isPresent()) {
            runtimeCall("cudaLaunchKernel_v7000", thread, launch.getAsLong(), launch.getAsLong() + Feeder.IN_RUNTIME);
        } else {
            correlation++;
        }
        out.insert(
                "CUPTI_ACTIVITY_KIND_KERNEL",
                start,
                end,
                log.rank % settings.ranksPerHost,
                stream,
                correlation,
                process,
                strings.of(name),
                strings.of(name));
    }

    /** Writes a group of NCCL's calls that ends around a launch, and returns its thread. */
    private long call(Activity call, long launch) throws SQLException {
        List<Integer> members = requireNonNull(call.group()).ranks().asList();
        int parts = call.name().equals("allToAll")
                ? 2 * members.size()
                : call.name().equals("batchSendRecv") ? 2 : 1;
        long at = launch - parts - 2;
        int caller = 0;
        while (caller < callers.size() && callers.get(caller) >= at) {
            caller++;
        }
        callers.resize(Math.max(callers.size(), caller + 1));
        callers.set(caller, launch + Feeder.IN_RUNTIME);
        long thread = 2000L + caller;
        nccl("GroupStart", thread, at, ++at, null);
        if (call.name().equals("allToAll")) {
            for (int peer = 0; peer < members.size(); peer++) {
                nccl("Send", thread, at, ++at, payload(call, 2 * call.elements(true) / members.size(), peer));
                nccl("Recv", thread, at, ++at, payload(call, 2 * call.elements(false) / members.size(), peer));
            }
        } else if (call.name().equals("batchSendRecv")) {
            nccl("Send", thread, at, ++at, payload(call, call.bytes(), -1));
            nccl("Recv", thread, at, ++at, payload(call, call.bytes(), -1));
        } else {
            nccl(
                    call.name().equals("receive")
                            ? "Recv"
                            : CaseFormat.LOWER_CAMEL.to(CaseFormat.UPPER_CAMEL, call.name()),
                    thread,
                    at,
                    ++at,
                    payload(
                            call,
                            2 * call.elements(!call.name().equals("reduceScatter")),
                            members.indexOf(call.peer())));
        }
        nccl("GroupEnd", thread, launch, launch + Feeder.IN_RUNTIME, null);
        return thread;
    }

    private @Nullable String payload(Activity call, long bytes, int peer) {
        return !settings.metadata
                ? null
                : "{\"NCCL communicator ID\":"
                        + Long.toUnsignedString(Hashing.farmHashFingerprint64()
                                .hashUnencodedChars(call.groupName())
                                .asLong())
                        + ",\"Message size [bytes]\":" + bytes + (peer < 0 ? "" : ",\"Peer rank\":" + peer) + "}";
    }

    private void nccl(String name, long thread, long start, long end, @Nullable String payload) throws SQLException {
        out.insert(
                "NVTX_EVENTS",
                start,
                end,
                NESTED_RANGE,
                null,
                process | thread,
                null,
                strings.of("nccl" + name),
                NCCL_DOMAIN,
                payload);
    }
}
