package dev.rankscope.formats;

import dev.rankscope.core.InputException;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankRecorder;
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

    private record Call(String name, long process, long bytes, long connection, long start, long end) {}

    private final RankRecorder recorder;
    private final Needs needs;
    private final DeviceWork work = new DeviceWork();
    private final List<Call> calls = new ArrayList<>();
    private final Set<Long> communicationProcesses = new HashSet<>();

    private AscendTrace(RankRecorder recorder, Needs needs) {
        this.recorder = recorder;
        this.needs = needs;
    }

    static void read(Path file, Needs needs, RankRecorder recorder, AscendMetadata metadata) throws IOException {
        AscendTrace trace = new AscendTrace(recorder, needs);
        TraceScanner scanner = TraceScanner.scan(file, trace);
        if (!scanner.hasEvents()) {
            throw new InputException(file + " is named like a trace, but holds no events. Export or copy it again.");
        }
        scanner.damage().forEach(recorder::warn);
        trace.work.record(recorder);
        HcclNames names = new HcclNames();
        Map<String, String> groups = new HashMap<>();
        for (Call call : trace.calls) {
            // Processes may be named after their events, or never in a file that is cut off.
            if (trace.communicationProcesses.isEmpty() || trace.communicationProcesses.contains(call.process)) {
                CallKind kind = names.parse(call.name).withBytes(call.bytes);
                recorder.call(
                        kind.inGroup(groups.computeIfAbsent(kind.group(), metadata::ofTag)),
                        names.sequence(),
                        trace.work.launchTime(call.connection, call.start),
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
                || event.category.equalsIgnoreCase("mstx")) {
            AscendDatabase.hostSlice(
                    recorder, event.name, event.thread, event.start, event.end(), event.autogradSequence);
        } else if (event.category.equals("GC")) {
            recorder.range("Python GC", event.thread, event.start, event.end());
        } else if (!task.isEmpty()) {
            if (needs.has(Needs.Part.COMPUTE)
                    && COMPUTE_TASK.matcher(task).find()
                    && AscendDatabase.isCompute(event.name)) {
                work.kernel(event.name, event.correlation, event.start, event.end());
            }
        } else if (event.name.startsWith("hcom_")) {
            calls.add(new Call(
                    event.name,
                    event.process,
                    DataTypes.bytes(
                            event.argument("count").number(-1),
                            event.argument("data_type").text()),
                    event.correlation,
                    event.start,
                    event.end()));
        } else {
            work.launch(event.correlation, event.thread, event.start);
        }
    }
}
