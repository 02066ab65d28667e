package dev.rankscope.formats.kineto;

import com.google.common.base.Ascii;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProfileFormat;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.TraceEvent;
import dev.rankscope.formats.chrome.TraceScanner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PyTorch profiler traces, plain or gzipped. */
public final class KinetoFormat implements ProfileFormat {
    private static final Pattern TRACE_NAME = Pattern.compile("(?is).*\\.json(?:\\.gz)?");
    private static final Pattern ASCEND_FOLDER =
            Pattern.compile("ASCEND_PROFILER_OUTPUT|mindstudio_profiler_output|FRAMEWORK");
    private static final Pattern RANK_IN_NAME = Pattern.compile("(?i)(?:rank|worker)[-_ ]?(\\d{1,7})(?!\\d)");

    /** For the service loader. */
    public KinetoFormat() {}

    @Override
    public String name() {
        return "PyTorch Kineto";
    }

    /** Any JSON file may be a trace, so every other format chooses first. */
    @Override
    public int priority() {
        return -1;
    }

    @Override
    public List<List<Path>> find(List<Path> files) {
        return files.stream()
                .filter(file ->
                        TRACE_NAME.matcher(file.getFileName().toString()).matches()
                                && !ASCEND_FOLDER
                                        .matcher(String.valueOf(
                                                file.resolveSibling("").getFileName()))
                                        .matches())
                .map(List::of)
                .toList();
    }

    @Override
    public List<RankData> read(List<Path> capture, Needs needs) throws IOException {
        Path file = capture.get(0);
        Documents documents = new Documents(file.toString(), needs);
        TraceScanner scanner = TraceScanner.scan(file, documents);
        documents.endOfDocument();
        String name = Ascii.toLowerCase(file.getFileName().toString());
        Matcher rankInName = RANK_IN_NAME.matcher(name);
        int namedRank = rankInName.find() ? Integer.parseInt(rankInName.group(1)) : -1;
        if (documents.traces.isEmpty()) {
            boolean damaged = !scanner.damage().isEmpty();
            if (name.contains(".trace.")
                    || ((damaged || scanner.hasEvents()) && (namedRank >= 0 || name.contains("trace")))) {
                throw new InputException(file + " is named like a trace, but "
                        + (damaged ? "is not valid JSON" : "holds no profiler events") + ". Export or copy it again.");
            }
            return List.of();
        }
        return documents.traces.stream()
                .map(trace -> trace.finish(namedRank, scanner.damage()))
                .toList();
    }

    /** Gives each top-level object of a file its own trace. */
    private static final class Documents implements TraceScanner.Sink {
        private final String source;
        private final Needs needs;
        private final List<KinetoTrace> traces = new ArrayList<>();
        private KinetoTrace current;

        Documents(String source, Needs needs) {
            this.source = source;
            this.needs = needs;
            current = new KinetoTrace(source, needs);
        }

        @Override
        public void event(TraceEvent event) {
            current.event(event);
        }

        @Override
        public void header(String key, Tree value) {
            current.header(key, value);
        }

        @Override
        public void endOfDocument() {
            if (current.isTrace()) {
                traces.add(current);
            }
            if (!current.isBlank()) {
                current = new KinetoTrace(source, needs);
            }
        }
    }
}
