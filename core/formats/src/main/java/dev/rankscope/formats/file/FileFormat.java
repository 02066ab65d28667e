package dev.rankscope.formats.file;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.io.MoreFiles;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.ProfileFormat;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Reading;
import dev.rankscope.formats.ascend.AscendFormat;
import dev.rankscope.formats.ascend.ClusterDatabase;
import dev.rankscope.formats.json.Gzip;
import dev.rankscope.formats.kineto.KinetoFile;
import dev.rankscope.formats.nsight.NsightExport;
import dev.rankscope.formats.sqlite.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every profile that is one file: PyTorch traces, Nsight Systems exports, databases under any name, and archives. */
public final class FileFormat implements ProfileFormat {
    private static final Pattern TRACE_NAME = Pattern.compile("(?is).*\\.json(?:\\.gz)?");
    private static final Pattern EXPORT_NAME = Pattern.compile("(?is).*\\.sqlite3?(?:\\.gz)?");
    private static final Pattern REPORT_NAME = Pattern.compile("(?is).*\\.(?:nsys-rep|qdrep)");
    private static final Pattern PERFETTO_NAME = Pattern.compile("(?is).*\\.(?:pftrace|perfetto[-_]trace)(?:\\.gz)?");
    private static final Pattern FLIGHT_RECORDER =
            Pattern.compile("nccl_trace|pg_config|pg_status|nccl_comm_state|entries");
    private static final Pattern ASCEND_FOLDER =
            Pattern.compile("ASCEND_PROFILER_OUTPUT|mindstudio_profiler_output|FRAMEWORK");

    /** Checkpoints and packages are zip files too, and can be huge. */
    static final Pattern NO_PROFILE = Pattern.compile(
            "(?is).*\\.(?:pt|pth|ckpt|bin|safetensors|distcp|npy|npz|parquet|jsonl|jar|whl|xlsx|docx|pptx)");

    /** A folder with more files than this, none of them named like a profile, is the wrong folder. */
    private static final int MOST_UNNAMED = 20_000;

    /** For the service loader. */
    public FileFormat() {}

    @Override
    public String name() {
        return "single files";
    }

    /** Any file may be one of these, so every other format chooses first. */
    @Override
    public int priority() {
        return -1;
    }

    private static boolean isNamed(Path file, Pattern name) {
        return name.matcher(String.valueOf(file.getFileName())).matches();
    }

    private static boolean isInAscendOutput(Path file) {
        return isNamed(file.resolveSibling(""), ASCEND_FOLDER);
    }

    /** The traces in a report's folder are Rankscope's own. */
    @Override
    public List<List<Path>> find(List<Path> files) {
        Set<Path> written = files.stream()
                .filter(file -> file.endsWith(".rankscope-files"))
                .flatMap(list -> Stream.of("trace.json", "timeline.json").map(list::resolveSibling))
                .collect(toImmutableSet());
        return files.stream()
                .filter(file -> isNamed(file, TRACE_NAME) && !isInAscendOutput(file) && !written.contains(file))
                .map(List::of)
                .toList();
    }

    @Override
    public List<List<Path>> findReserves(List<Path> files) {
        List<Path> exports =
                files.stream().filter(file -> isNamed(file, EXPORT_NAME)).toList();
        List<Path> reports =
                files.stream().filter(file -> isNamed(file, REPORT_NAME)).toList();
        Set<Path> exported = exports.stream().map(FileFormat::stem).collect(toImmutableSet());
        // With as many exports as reports, the exports may just have other names.
        return files.stream()
                .filter(file -> isNamed(file, REPORT_NAME)
                        ? reports.size() > exports.size() && !exported.contains(stem(file))
                        : isNamed(file, EXPORT_NAME)
                                || (files.size() <= MOST_UNNAMED
                                        && !isNamed(file, NO_PROFILE)
                                        && !isNamed(file, TRACE_NAME)))
                .map(List::of)
                .toList();
    }

    private static Path stem(Path file) {
        return file.resolveSibling(MoreFiles.getNameWithoutExtension(file));
    }

    @Override
    public List<RankData> read(List<Path> capture, Needs needs) throws IOException {
        return read(capture, needs, Reading.PLAIN);
    }

    @Override
    public List<RankData> read(List<Path> capture, Needs needs, Reading reading) throws IOException {
        Path file = capture.get(0);
        String head = Content.head(file);
        Content content = Content.of(head);
        if (content == Content.TAR || content == Content.ZIP || (content == Content.SQLITE && Gzip.isUsedBy(file))) {
            return Archive.read(file, content, needs, reading);
        } else if (content == Content.SQLITE || (content == Content.OTHER && isNamed(file, EXPORT_NAME))) {
            return database(file, needs, reading);
        }
        refuseOtherFormats(file, content, head);
        return content == Content.JSON || isNamed(file, TRACE_NAME)
                ? KinetoFile.read(file, needs, reading, () -> AscendFormat.readTrace(file, needs))
                : List.of();
    }

    private static List<RankData> database(Path file, Needs needs, Reading reading) throws IOException {
        List<RankData> ranks = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Database.read(file, warning -> warnings.add(file + ": " + warning), database -> {
            if (NsightExport.isOne(database)) {
                ranks.addAll(NsightExport.read(file, database, needs, reading));
            } else if (ClusterDatabase.isOne(database)) {
                ranks.addAll(ClusterDatabase.read(file, database, needs, reading));
            } else if (database.has("STRING_IDS")
                    && database.anyOf("TASK", "COMMUNICATION_OP").isPresent()) {
                ranks.addAll(AscendFormat.readDatabase(file, needs, reading));
            }
        });
        return Archive.withWarnings(ranks, warnings);
    }

    private static void refuseOtherFormats(Path file, Content content, String head) {
        if (content == Content.NSIGHT_REPORT || isNamed(file, REPORT_NAME)) {
            throw new InputException(file
                    + " is an Nsight Systems report, which only nsys can open. Export it first: nsys export --type=sqlite --include-json=true "
                    + quoted(String.valueOf(file.getFileName())));
        }
        String format = "";
        if (isNamed(file, PERFETTO_NAME)) {
            format = "a Perfetto protobuf trace";
        } else if (file.toString().endsWith(".xplane.pb")) {
            format = KinetoFile.JAX;
        } else if (content == Content.PICKLE
                && FLIGHT_RECORDER.matcher(file.getFileName() + head).find()) {
            format = KinetoFile.FLIGHT_RECORDER;
        } else if (content == Content.PACKED) {
            throw new InputException(file
                    + " is packed with bzip2, xz, Zstandard, 7-Zip or RAR, which is not supported. Unpack it first.");
        }
        if (!format.isEmpty()) {
            throw KinetoFile.unsupported(file, format);
        }
    }

    /** The message is a command that users paste. */
    private static String quoted(String name) {
        return name.matches("\\w[\\w.-]*") ? name : "'./" + name.replace("'", "'\\''") + "'";
    }
}
