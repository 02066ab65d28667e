package dev.rankscope.scheduling.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises Slurm's exports by their content, and puts those of a folder together. */
public final class SlurmFiles {
    /** {@code scontrol show node} takes under 1 kB for a node. */
    private static final int MAX_BYTES = 256 << 20;

    private static final int SNIFFED_BYTES = 1 << 16;
    private static final Pattern CONF_KEY = Pattern.compile(
            "(?im)^\\s*+(?:(?:Priority\\w+|Scheduler\\w+|Select\\w+|AccountingStorageEnforce|Preempt\\w+|SlurmctldHost|ControlMachine|ClusterName|PartitionName)\\s*+=|NodeName\\s*+=(?!.*\\s(?:Name|AutoDetect)=))");

    /** What a file is. Where they disagree, a later kind wins: {@code slurm.conf} is what an administrator edits. */
    enum Kind {
        SHOWN_CONFIG,
        SHOWN_NODES,
        SHOWN_PARTITIONS,
        CONF,
        SHARES,
        ASSOCIATIONS,
        QOS
    }

    private SlurmFiles() {}

    /** Reads one export, or all of those in a folder. */
    public static Settings read(Path path) {
        List<Path> files = List.of(path);
        if (Files.isDirectory(path)) {
            try (Stream<Path> listed = Files.list(path)) {
                files = listed.filter(Files::isRegularFile).sorted().toList();
            } catch (IOException e) {
                throw InputException.unreadable(path, e);
            }
        }
        ListMultimap<Kind, Path> byKind =
                MultimapBuilder.enumKeys(Kind.class).arrayListValues().build();
        files.forEach(file -> kindOf(text(file, SNIFFED_BYTES)).ifPresent(kind -> byKind.put(kind, file)));
        if (byKind.isEmpty()) {
            throw new InputException(
                    path
                            + " has none of Slurm's settings. Give slurm.conf, or what scontrol show and sacctmgr -P show print, as UTF-8 text with its header.");
        }
        Settings all = Settings.NONE;
        for (Kind kind : byKind.keySet()) {
            all = all.and(theOne(kind, byKind.get(kind)));
        }
        return all;
    }

    private static Optional<Kind> kindOf(String head) {
        if (head.indexOf('\0') >= 0) {
            return Optional.empty();
        } else if (Pattern.compile("(?m)^(?:SLURM_VERSION|BOOT_TIME)\\s++= ")
                .matcher(head)
                .find()) {
            return Optional.of(Kind.SHOWN_CONFIG);
        } else if (head.contains("NodeName=") && head.contains("CPUTot=")) {
            return Optional.of(Kind.SHOWN_NODES);
        } else if (head.contains("PartitionName=") && head.contains("TotalCPUs=")) {
            return Optional.of(Kind.SHOWN_PARTITIONS);
        }
        return CONF_KEY.matcher(head).find()
                ? Optional.of(Kind.CONF)
                : AccountingFile.in(head.lines().toList()).map(table -> table.kind);
    }

    /** Files that another includes are part of it. Of the rest, only one can be meant. */
    private static Settings theOne(Kind kind, List<Path> files) {
        List<Path> main =
                files.stream().filter(file -> file.endsWith("slurm.conf")).toList();
        List<Settings> read = (main.isEmpty() ? files : main)
                .stream()
                        .map(file -> kind.compareTo(Kind.CONF) <= 0
                                ? ConfFile.read(file, lines(file), kind)
                                : AccountingFile.in(lines(file)).orElseThrow().read(file))
                        .toList();
        List<Settings> outermost = read.stream()
                .filter(one -> read.stream()
                        .noneMatch(other -> other.files().indexOf(one.files().get(0)) > 0))
                .toList();
        if (outermost.size() != 1) {
            throw new InputException(
                    Text.some(files)
                            + " are exports of the same kind, so it is not clear which holds. Keep one in the folder, and give the other as a what-if.");
        }
        return outermost.get(0);
    }

    static List<String> lines(Path file) {
        String text = text(file, MAX_BYTES);
        if (text.length() >= MAX_BYTES) {
            throw new InputException(file + " is past the limit of 256 MB for Slurm's settings. Check the path.");
        }
        return text.lines().toList();
    }

    private static String text(Path file, int most) {
        try (InputStream in = Files.newInputStream(file)) {
            return CharMatcher.is('\uFEFF')
                    .trimLeadingFrom(new String(in.readNBytes(most), UTF_8))
                    .replace('\u00a0', ' ');
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        }
    }
}
