package dev.rankscope.testkit;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Writes one simulated rank as a gzipped Kineto trace. */
final class KinetoWriter {
    /** Kineto rounds its base time down to a multiple of this. */
    private static final long BASE_PERIOD = 7_889_238_000_000_000L;

    private static final int HOST_THREAD = 1000;

    private final Settings settings;
    private final RankLog log;
    private final JsonGenerator json;
    private final long base;
    private long correlation;

    private KinetoWriter(Settings settings, RankLog log, JsonGenerator json) {
        this.settings = settings;
        this.log = log;
        this.json = json;
        base = log.clock / BASE_PERIOD * BASE_PERIOD;
    }

    static void write(Settings settings, RankLog log, Path file) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file), 1 << 16);
                JsonGenerator json = new JsonFactory().createGenerator(ObjectWriteContext.empty(), out)) {
            new KinetoWriter(settings, log, json).document();
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private void document() {
        json.writeStartObject()
                .writeNumberProperty("schemaVersion", 1)
                .writeStringProperty("host_name", settings.host(log.rank));
        json.writeObjectPropertyStart("distributedInfo")
                .writeStringProperty("backend", "nccl")
                .writeName("rank")
                .writeRawValue(" " + log.rank) // Holistic Trace Analysis finds the rank only after Kineto's space.
                .writeNumberProperty("world_size", settings.size());
        if (settings.metadata) {
            json.writeArrayPropertyStart("pg_config");
            for (SimulatedGroup group : log.groups) {
                json.writeStartObject()
                        .writeStringProperty("pg_name", group.name())
                        .writeStringProperty("pg_desc", group.role());
                json.writeName("ranks")
                        .writeArray(
                                Ints.toArray(group.ranks()), 0, group.ranks().size())
                        .writeEndObject();
            }
            json.writeEndArray();
        }
        json.writeEndObject().writeNumberProperty("baseTimeNanoseconds", base).writeArrayPropertyStart("traceEvents");
        log.capture(this::event);
        json.writeEndArray().writeEndObject();
    }

    private void event(Activity activity, long start, long end, int number, long launch) {
        switch (activity.sort()) {
            case STEP -> open("user_annotation", "ProfilerStep#" + number, HOST_THREAD, start, end);
            case RANGE -> open("user_annotation", activity.name(), HOST_THREAD, start, end);
            case OPERATOR ->
                open("cpu_op", activity.name(), HOST_THREAD, start, end).writeNumberProperty("Sequence number", number);
            case KERNEL -> kernel(activity.name(), 7, launch, start, end);
            case SYNC -> open("cuda_runtime", activity.name(), HOST_THREAD, start, end);
            case CALL -> {
                kernel(
                        "ncclDevKernel_Generic(ncclDevKernelArgsStorage<4096ul>)",
                        20 + log.groups.indexOf(activity.group()),
                        launch,
                        start,
                        end);
                json.writeStringProperty(
                        "Collective name",
                        activity.name().equals("receive") ? "recv" : Ascii.toLowerCase(activity.name()));
                json.writeNumberProperty("In msg nelems", activity.elements(true))
                        .writeNumberProperty("Out msg nelems", activity.elements(false))
                        .writeStringProperty("dtype", "BFloat16");
                if (settings.metadata) {
                    json.writeStringProperty("Process Group Name", activity.groupName())
                            .writeNumberProperty("Seq", number);
                }
                if (settings.metadata && activity.peer() >= 0) {
                    json.writeNumberProperty(activity.name().equals("send") ? "Dst Rank" : "Src Rank", activity.peer());
                }
            }
        }
        json.writeEndObject().writeEndObject();
    }

    private void kernel(String name, int stream, long launch, long start, long end) {
        correlation++;
        if (launch != RankLog.NOT_CAPTURED) {
            long from = RankLog.launchTime(launch, start);
            open("cuda_runtime", "cudaLaunchKernel", HOST_THREAD, from, from + Feeder.IN_RUNTIME)
                    .writeNumberProperty("correlation", correlation)
                    .writeEndObject()
                    .writeEndObject();
        }
        open("kernel", name, stream, start, end)
                .writeNumberProperty("stream", stream)
                .writeNumberProperty("correlation", correlation);
    }

    /** Starts a slice and leaves its arguments open. */
    @CanIgnoreReturnValue
    private JsonGenerator open(String category, String name, int thread, long start, long end) {
        return json.writeStartObject()
                .writeStringProperty("ph", "X")
                .writeStringProperty("cat", category)
                .writeStringProperty("name", name)
                .writeNumberProperty("pid", thread == HOST_THREAD ? HOST_THREAD : 0)
                .writeNumberProperty("tid", thread)
                .writeNumberProperty("ts", BigDecimal.valueOf(start - base, 3))
                .writeNumberProperty("dur", BigDecimal.valueOf(end - start, 3))
                .writeObjectPropertyStart("args");
    }
}
