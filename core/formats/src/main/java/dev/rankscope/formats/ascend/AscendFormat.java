package dev.rankscope.formats.ascend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProfileFormat;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.RankInName;
import dev.rankscope.formats.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;

/** The output of Ascend's profilers: for PyTorch and MindSpore, msprof and msMonitor, as databases or as text. */
public final class AscendFormat implements ProfileFormat {
    private static final int MAX_SIDE_FILE = 64 << 20;

    /** For the service loader. */
    public AscendFormat() {}

    @Override
    public String name() {
        return "Ascend";
    }

    @Override
    public int priority() {
        return 0;
    }

    @Override
    public List<List<Path>> find(List<Path> files) {
        Map<Path, List<Path>> byFolder = new LinkedHashMap<>();
        files.stream()
                .filter(file -> AscendFile.of(file).isPresent())
                .sorted(Comparator.comparing(AscendFormat::kind))
                .forEach(file -> byFolder.computeIfAbsent(AscendFile.captureOf(file), folder -> new ArrayList<>())
                        .add(file));
        byFolder.values().removeIf(capture -> !kind(capture.get(0)).isSource());
        List<List<Path>> captures = new ArrayList<>();
        byFolder.forEach((folder, capture) -> {
            List<Path> databases = capture.stream()
                    .filter(file -> kind(file) == AscendFile.DATABASE)
                    .toList();
            // A framework's capture keeps msprof's raw one inside it.
            boolean raw = String.valueOf(folder.getFileName()).startsWith("PROF_")
                    && byFolder.containsKey(folder.resolveSibling(""));
            if (!raw) {
                captures.addAll(
                        databases.size() > 1 ? databases.stream().map(List::of).toList() : List.of(capture));
            }
        });
        return captures;
    }

    /** Sources differ in their clocks by microseconds, so only the richest that can be read is used. */
    @Override
    public List<RankData> read(List<Path> capture, Needs needs, Reading reading) throws IOException {
        List<InputException> failures = new ArrayList<>();
        for (Path source :
                capture.stream().filter(file -> kind(file).isSource()).toList()) {
            try {
                return read(source, kind(source), capture, needs, reading).stream()
                        .map(rank -> rank.withWarnings(Lists.transform(
                                failures,
                                failure -> source + ": is used in place of a richer file: " + failure.getMessage())))
                        .toList();
            } catch (InputException e) {
                failures.add(e);
            }
        }
        throw failures.get(0);
    }

    @Override
    public List<RankData> read(List<Path> capture, Needs needs) throws IOException {
        return read(capture, needs, Reading.PLAIN);
    }

    /** Reads a main database under any name. */
    public static List<RankData> readDatabase(Path file, Needs needs, Reading reading) {
        return alone(file, AscendFile.DATABASE, needs, reading);
    }

    /** Reads a {@code trace_view.json} under any name. */
    public static List<RankData> readTrace(Path file, Needs needs) {
        return alone(file, AscendFile.TRACE, needs, Reading.PLAIN);
    }

    private static List<RankData> alone(Path file, AscendFile kind, Needs needs, Reading reading) {
        try {
            return read(file, kind, List.of(), needs, reading);
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
    }

    private static List<RankData> byDevice(Path source, List<AscendDevice> devices, Needs needs, Reading reading) {
        List<AscendDevice> wanted =
                devices.stream().filter(device -> reading.wants(device.label())).toList();
        return reading.map(wanted.size(), i -> {
            RankRecorder recorder = new RankRecorder(source + wanted.get(i).label(), needs);
            try {
                AscendDatabase.read(
                        source,
                        needs,
                        false,
                        Optional.of(wanted.get(i)),
                        recorder,
                        new AscendMetadata(recorder, wanted.get(i).rank()));
            } catch (IOException e) {
                throw InputException.unreadable(source, e);
            }
            return recorder.build();
        });
    }

    private static List<RankData> read(Path source, AscendFile kind, List<Path> capture, Needs needs, Reading reading)
            throws IOException {
        RankRecorder recorder = new RankRecorder(source.toString(), needs);
        AscendMetadata metadata = new AscendMetadata(recorder, -1);
        int rank = capture.isEmpty() && kind == AscendFile.TRACE ? RankInName.of(source) : kind.rankInName(source);
        List<Path> infos =
                capture.stream().filter(file -> kind(file) == AscendFile.INFO).toList();
        if (rank < 0 && infos.size() == 1) {
            int named = AscendFile.INFO.rankInName(infos.get(0));
            rank = named >= 0
                    ? named
                    : sideFile(infos.get(0), recorder).get("rank_id").integer(-1);
        }
        recorder.rank(rank);
        for (Path file : capture) {
            if (kind(file) == AscendFile.METADATA) {
                sideFile(file, recorder).fields().forEach(metadata::read);
            }
        }
        AscendSummaries summaries = new AscendSummaries(recorder, metadata);
        switch (kind) {
            case DATABASE -> {
                List<AscendDevice> devices =
                        AscendDatabase.read(source, needs, rank >= 0, Optional.empty(), recorder, metadata);
                if (!devices.isEmpty()) {
                    return byDevice(source, devices, needs, reading);
                }
            }
            case ANALYSIS, COMMUNICATION -> summaries.calls(source);
            default -> {}
        }
        Optional<Path> matrix = capture.stream()
                .filter(file -> kind(file) == AscendFile.MATRIX || kind(file) == AscendFile.ANALYSIS)
                .findFirst();
        try {
            if (matrix.isPresent() && needs.has(Needs.Part.CALLS)) {
                summaries.links(matrix.get());
            }
        } catch (InputException e) {
            recorder.warn("has no bandwidth per link: " + e.getMessage());
        }
        // The trace knows groups by their tags only, so it comes after the links have told their hashes.
        if (kind == AscendFile.TRACE) {
            AscendTrace.read(source, reading, recorder, metadata);
        }
        return List.of(recorder.build());
    }

    private static Tree sideFile(Path file, RankRecorder recorder) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Json.tree(new String(in.readNBytes(MAX_SIDE_FILE), UTF_8));
        } catch (JacksonException e) {
            recorder.warn("skipped the damaged " + file.getFileName() + ".");
            return new Tree(null);
        }
    }

    private static AscendFile kind(Path file) {
        return AscendFile.of(file).orElseThrow();
    }
}
