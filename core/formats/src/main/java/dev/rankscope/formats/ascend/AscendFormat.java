package dev.rankscope.formats.ascend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProfileFormat;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Tree;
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
    public List<RankData> read(List<Path> capture, Needs needs) throws IOException {
        List<InputException> failures = new ArrayList<>();
        for (Path source :
                capture.stream().filter(file -> kind(file).isSource()).toList()) {
            RankRecorder recorder = new RankRecorder(source.toString(), needs);
            try {
                read(source, capture, needs, recorder);
                failures.forEach(
                        failure -> recorder.warn("is used in place of a richer file: " + failure.getMessage()));
                return List.of(recorder.build());
            } catch (InputException e) {
                failures.add(e);
            }
        }
        throw failures.get(0);
    }

    private static void read(Path source, List<Path> capture, Needs needs, RankRecorder recorder) throws IOException {
        AscendMetadata metadata = new AscendMetadata(recorder);
        int rank = kind(source).rankInName(source);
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
        switch (kind(source)) {
            case DATABASE -> AscendDatabase.read(source, needs, rank >= 0, recorder, metadata);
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
        if (kind(source) == AscendFile.TRACE) {
            AscendTrace.read(source, recorder, metadata);
        }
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
