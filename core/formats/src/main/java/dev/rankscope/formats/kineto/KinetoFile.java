package dev.rankscope.formats.kineto;

import com.google.common.base.Ascii;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.RankInName;
import dev.rankscope.formats.chrome.TraceEvent;
import dev.rankscope.formats.chrome.TraceScanner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Reads a file of PyTorch profiler traces: one, several in a row, or several merged into one list of events. */
public final class KinetoFile implements TraceScanner.Sink {
    public static final String JAX = "a profile of JAX or TensorFlow (XLA)";
    public static final String FLIGHT_RECORDER = "a dump of PyTorch's flight recorder";

    private final String source;
    private final Needs needs;
    private final List<KinetoTrace> traces = new ArrayList<>();
    private final Set<String> keys = new HashSet<>();
    private final Processes processes = new Processes();
    private KinetoTrace current;

    private KinetoFile(String source, Needs needs) {
        this.source = source;
        this.needs = needs;
        current = new KinetoTrace(source, needs);
    }

    public static InputException unsupported(Path file, String format) {
        return InputException.otherContent(file + " is " + format
                + ", which is not supported. Record with PyTorch's profiler, Nsight Systems or Ascend's.");
    }

    /** {@code asAscend} reads the file if it turns out to be Ascend's trace under another name. */
    public static List<RankData> read(Path file, Needs needs, Reading reading, Supplier<List<RankData>> asAscend)
            throws IOException {
        KinetoFile documents = new KinetoFile(file.toString(), needs);
        TraceScanner scanner = TraceScanner.scan(file, reading, documents);
        documents.endOfDocument();
        if (documents.processes.hasName(name -> name.equals("Ascend Hardware"))) {
            return asAscend.get();
        } else if (documents.processes.areMixed()) {
            return MergedRanks.read(file, documents.processes, needs, reading);
        } else if (documents.traces.isEmpty()) {
            documents.refuseUnlessStray(file, scanner);
        }
        return documents.traces.stream()
                .map(trace -> trace.finish(RankInName.of(file), documents.traces.size() > 1, scanner.damage()))
                .toList();
    }

    private void refuseUnlessStray(Path file, TraceScanner scanner) {
        if (processes.hasName(name -> name.contains("/device:") || name.contains("/host:"))) {
            throw unsupported(file, JAX);
        } else if (keys.contains("version") && keys.contains("pg_config")) {
            throw unsupported(file, FLIGHT_RECORDER);
        }
        String name = Ascii.toLowerCase(String.valueOf(file.getFileName()));
        boolean damaged = !scanner.damage().isEmpty();
        if (name.contains(".trace.")
                || ((damaged || scanner.hasEvents()) && (RankInName.of(file) >= 0 || name.contains("trace")))) {
            throw new InputException(file + " is named like a trace, but "
                    + (damaged ? "is not valid JSON" : "holds no profiler events") + ". Export or copy it again.");
        }
    }

    @Override
    public void event(TraceEvent event) {
        processes.note(event);
        if (!processes.areMixed()) {
            current.event(event);
        }
    }

    @Override
    public void header(String key, Tree value) {
        current.header(key, value);
    }

    @Override
    public void otherHeader(String key) {
        if (key.equals("version") || key.equals("pg_config")) {
            keys.add(key);
        }
    }

    @Override
    public void endOfDocument() {
        processes.endOfDocument();
        if (current.isTrace()) {
            traces.add(current);
        }
        if (!current.isBlank()) {
            current = new KinetoTrace(source, needs);
        }
    }
}
