package dev.rankscope.formats.ascend;

import dev.rankscope.core.InputException;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.data.Track;
import dev.rankscope.formats.DataTypes;
import dev.rankscope.formats.chrome.TraceEvent;
import dev.rankscope.formats.chrome.TraceScanner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads Ascend's {@code trace_view.json}. */
final class AscendTrace implements TraceScanner.Sink {
    private static final Pattern COMPUTE_TASK = Pattern.compile("AI_?(?:CORE|V|C)|MIX");

    private record Call(String name, long process, long bytes, Launch launch, long start, long end) {}

    private final RankRecorder recorder;

    private final List<Call> calls = new ArrayList<>();
    private final Set<Long> communicationProcesses = new HashSet<>();

    private AscendTrace(RankRecorder recorder) {
        this.recorder = recorder;
    }

    static void read(Path file, Reading reading, RankRecorder recorder, AscendMetadata metadata) throws IOException {
        AscendTrace trace = new AscendTrace(recorder);
        TraceScanner scanner = TraceScanner.scan(file, reading, trace);
        if (!scanner.hasEvents()) {
            throw new InputException(file + " is named like a trace, but holds no events. Export or copy it again.");
        }
        scanner.damage().forEach(recorder::warn);

        HcclNames names = new HcclNames();
        Map<String, String> groups = new HashMap<>();
        for (Call call : trace.calls) {
            // Processes may be named after their events, or never in a file that is cut off.
            if (trace.communicationProcesses.isEmpty() || trace.communicationProcesses.contains(call.process)) {
                CallKind kind = HcclNames.sized(names.parse(call.name), call.bytes);
                recorder.call(
                        kind.inGroup(groups.computeIfAbsent(kind.group().orElse(""), metadata::ofTag)),
                        names.sequence(),
                        call.launch,
                        call.start,
                        call.end);
            }
        }
    }

    @Override
    public void event(TraceEvent event) {
        String task = event.argument("Task Type").text();
        if (event.phase == 'M') {
            if (event.name.equals("process_name")
                    && event.argument("name").text().matches("HCCL|Communication")) {
                communicationProcesses.add(event.process);
            }
        } else if (TraceEvent.stepNumber(event.name) >= 0 && event.category.equals("cpu_op")) {
            recorder.step(TraceEvent.stepNumber(event.name), event.start, event.end());
        } else if (event.category.equals("cpu_op")
                || event.category.equals("enqueue")
                || event.category.equals("dequeue")
                || event.category.equalsIgnoreCase("mstx")
                || !event.argument("event_type").text().isEmpty()) {
            AscendSlices.record(recorder, event.name, event.thread, event.start, event.end(), event.autogradSequence);
        } else if (event.category.equals("GC")) {
            recorder.range("Python GC", event.thread, event.start, event.end());
        } else if (!task.isEmpty()) {
            if (COMPUTE_TASK.matcher(task).find()) {
                recorder.kernel(
                        event.name, new Track.DeviceStream(0, event.thread), event.launch(), event.start, event.end());
            } else if (task.equals("MEMCPY_ASYNC") || event.name.equals("MEMCPY_ASYNC")) {
                recorder.copy(
                        "MEMCPY_ASYNC",
                        new Track.DeviceStream(0, event.thread),
                        event.launch(),
                        event.start,
                        event.end());
            }
        } else if (event.name.startsWith("hcom_")) {
            calls.add(new Call(
                    event.name,
                    event.process,
                    DataTypes.bytes(
                            event.argument("count").number(-1),
                            event.argument("data_type").text()),
                    event.launch(),
                    event.start,
                    event.end()));
        } else if (event.correlation >= 0) {
            recorder.runtimeCall(event.name, event.thread, event.correlation, event.start, event.end());
        }
    }
}
