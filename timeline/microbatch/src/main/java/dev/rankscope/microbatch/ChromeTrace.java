package dev.rankscope.microbatch;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Writes tasks and passes in the Chrome trace format: a process for each rank, with a thread for each of the two. */
final class ChromeTrace {
    private ChromeTrace() {}

    static void write(List<Task> tasks, Map<Integer, Long> origins, Writer out) throws IOException {
        try (JsonGenerator json = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build()
                .createGenerator(ObjectWriteContext.empty(), out)) {
            json.writeStartObject().writeArrayPropertyStart("traceEvents");
            for (int rank : tasks.stream().map(Task::rank).distinct().toList()) {
                name(json, "process_name", rank, 1, "rank " + rank);
                name(json, "thread_name", rank, 1, "tasks");
                name(json, "thread_name", rank, 2, "passes");
            }
            for (Task task : tasks) {
                long origin = origins.getOrDefault(task.rank(), 0L);
                slice(json, task.name(), task.rank(), 1, task.start() - origin, task.end() - task.start());
                for (Phase phase : Phase.values()) {
                    int index = 0;
                    for (Pass pass : task.passes(phase)) {
                        slice(json, phase + " " + index++, task.rank(), 2, pass.start() - origin, pass.nanos());
                    }
                }
            }
            json.writeEndArray().writeEndObject();
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private static void name(JsonGenerator json, String what, int rank, int lane, String name) {
        open(json, "M", what, rank, lane)
                .writeObjectPropertyStart("args")
                .writeStringProperty("name", name)
                .writeEndObject()
                .writeEndObject();
    }

    private static void slice(JsonGenerator json, String name, int rank, int lane, long start, long nanos) {
        open(json, "X", name, rank, lane)
                .writeNumberProperty("ts", BigDecimal.valueOf(start, 3))
                .writeNumberProperty("dur", BigDecimal.valueOf(nanos, 3))
                .writeEndObject();
    }

    /** Viewers take process 0 for the kernel's, and thread ids as unique across processes. */
    private static JsonGenerator open(JsonGenerator json, String phase, String name, int rank, int lane) {
        return json.writeStartObject()
                .writeStringProperty("ph", phase)
                .writeStringProperty("name", name)
                .writeNumberProperty("pid", 10 * (rank + 1))
                .writeNumberProperty("tid", 10 * (rank + 1) + lane);
    }
}
