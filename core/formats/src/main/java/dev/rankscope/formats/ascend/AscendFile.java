package dev.rankscope.formats.ascend;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files of an Ascend capture. Those that can serve as its source come first, the richest at the top. */
enum AscendFile {
    DATABASE(
            "(?:ascend_(?:pytorch|mindspore)_profiler(?:_(\\d{1,7}))?|msprof_\\d{14}|msmonitor_\\d+_\\d{17}_(?:(\\d{1,7})|-1))\\.db"),
    TRACE("trace_view\\.json(?:\\.gz)?"),
    ANALYSIS("(?:analysis|communication_analyzer)\\.db"),
    COMMUNICATION("communication\\.json"),
    MATRIX("communication_matrix\\.json"),
    METADATA("profiler_metadata\\.json"),
    INFO("profiler_info(?:_(\\d{1,7}))?\\.json|info\\.json\\.\\d+");

    private static final Pattern INNER_FOLDER = Pattern.compile("(?i)ASCEND_PROFILER_OUTPUT|analyze|device_\\d+");

    private final Pattern name;

    AscendFile(String name) {
        this.name = Pattern.compile(name, Pattern.CASE_INSENSITIVE);
    }

    static Optional<AscendFile> of(Path file) {
        String fileName = file.getFileName().toString();
        return Stream.of(values())
                .filter(kind -> kind.name.matcher(fileName).matches())
                .findFirst();
    }

    /** Returns the folder of the capture that a file belongs to. */
    static Path captureOf(Path file) {
        Path folder = file.resolveSibling("");
        return INNER_FOLDER.matcher(String.valueOf(folder.getFileName())).matches()
                ? folder.resolveSibling("")
                : folder;
    }

    boolean isSource() {
        return compareTo(COMMUNICATION) <= 0;
    }

    /** Returns the rank in a file's name, or -1. Folders get renamed, so theirs are never used. */
    int rankInName(Path file) {
        Matcher found = name.matcher(file.getFileName().toString());
        return !found.matches()
                ? -1
                : IntStream.rangeClosed(1, found.groupCount())
                        .mapToObj(found::group)
                        .filter(Objects::nonNull)
                        .mapToInt(Integer::parseInt)
                        .findFirst()
                        .orElse(-1);
    }
}
