package dev.rankscope.formats.kineto;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.TraceEvent;
import dev.rankscope.formats.chrome.TraceScanner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Splits a trace into which a tool has merged several ranks, by the labels that it gave their processes. */
final class MergedRanks implements TraceScanner.Sink {
    /** Such as {@code rank 3}, {@code RANK:3} or SGLang's {@code [TP01-PP00]}. */
    private static final Pattern LABEL =
            Pattern.compile("(?i)rank[ :_=-]{0,2}(\\d{1,7})|\\[TP(\\d{1,4})(?:-[A-Z]{2}\\d{1,4})*]");

    private static final Pattern STAGE = Pattern.compile("-PP(\\d+)");

    private final Map<Long, KinetoTrace> byProcess = new HashMap<>();
    private final Map<String, KinetoTrace> byLabel = new TreeMap<>();

    private MergedRanks() {}

    static List<RankData> read(Path file, Processes processes, Needs needs, Reading reading) throws IOException {
        Map<Long, String> labels = new HashMap<>();
        processes.names.forEach((process, names) -> LABEL.matcher(String.join(" ", names))
                .results()
                .findFirst()
                .ifPresent(label -> labels.put(
                        process, label.group(1) == null ? label.group() : "rank " + Integer.parseInt(label.group(1)))));
        if (!labels.keySet().containsAll(processes.hosts())) {
            if (processes.hasDevice) {
                throw new InputException(
                        file + " mixes the events of " + processes.hosts().size()
                                + " processes, and nothing says which device is whose. Open the ranks' own files, or label each process with its rank.");
            }
            processes.hosts().forEach(process -> labels.put(process, "process " + process));
        }
        MergedRanks merged = new MergedRanks();
        labels.forEach((process, label) -> {
            if (reading.wants(" (" + label + ")")) {
                merged.byProcess.put(
                        process,
                        merged.byLabel.computeIfAbsent(
                                label, unseen -> new KinetoTrace(file + " (" + label + ")", needs)));
            }
        });
        List<String> damage = TraceScanner.scan(file, reading, merged).damage();
        Map<String, Integer> ranks = ranksOf(Set.copyOf(labels.values()));
        List<String> found = List.copyOf(
                Maps.filterValues(merged.byLabel, KinetoTrace::isTrace).keySet());
        return reading.map(
                found.size(),
                i -> requireNonNull(merged.byLabel.get(found.get(i)))
                        .finishAs(ranks.getOrDefault(found.get(i), -1), i == 0 ? damage : List.of()));
    }

    /** SGLang counts tensor-parallel ranks within each stage. Labels that give no distinct numbers give none. */
    private static Map<String, Integer> ranksOf(Set<String> labels) {
        Map<String, Integer> numbers = new HashMap<>();
        labels.forEach(label -> LABEL.matcher(label)
                .results()
                .forEach(found ->
                        numbers.put(label, Integer.parseInt(requireNonNullElse(found.group(1), found.group(2))))));
        int width =
                numbers.values().stream().mapToInt(number -> number + 1).max().orElse(0);
        numbers.replaceAll((label, number) -> number
                + width
                        * STAGE.matcher(label)
                                .results()
                                .mapToInt(stage -> Integer.parseInt(stage.group(1)))
                                .sum());
        return Set.copyOf(numbers.values()).size() == labels.size() ? numbers : Map.of();
    }

    @Override
    public void event(TraceEvent event) {
        KinetoTrace trace = byProcess.get(event.process);
        if (trace != null) {
            trace.event(event);
        }
    }

    /** The header is one rank's, so its host says nothing of the others. */
    @Override
    public void header(String key, Tree value) {
        if (!key.equals("host_name")) {
            byLabel.values().forEach(trace -> trace.header(key, value));
        }
    }
}
