package dev.rankscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Drafts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The files that earlier reports wrote in a folder, each with a checksum that shows whether it has changed since. */
final class Manifest {
    static final String NAME = ".rankscope-files";

    /** Version 0.1.0 listed only its tables, without checksums, under this name. */
    static final String FIRST_NAME = ".rankscope-tables";

    private static final ImmutableList<String> FIRST_UNLISTED =
            ImmutableList.of("report.html", "timeline.json", "suggestion.md");
    private static final String HEADER = "# Files that Rankscope wrote here, with their size and CRC-32. Format 2.";

    /** A plain name, so that a manifest cannot point out of its folder. */
    static final Pattern FILE_NAME = Pattern.compile("\\w[\\w.-]*");

    /** Far more than any report's list of names. */
    private static final int MAX_BYTES = 1 << 20;

    private final Path folder;

    /** A name has two checksums while a report is replacing it, so that a rerun after a crash accepts either. */
    private final SetMultimap<String, String> checksums =
            MultimapBuilder.treeKeys().treeSetValues().build();

    Manifest(Path folder) throws IOException {
        this.folder = folder;
        List<String> lines = lines(NAME);
        if (Files.exists(folder.resolve(NAME), LinkOption.NOFOLLOW_LINKS)
                && (lines.isEmpty() || !lines.get(0).equals(HEADER))) {
            throw new InputException(
                    folder.resolve(NAME)
                            + " is not a list that this version of Rankscope wrote. Nothing was written; choose another folder.");
        }
        for (String line : lines) {
            List<String> cells = Splitter.on(' ').limit(2).splitToList(line);
            if (cells.size() == 2 && FILE_NAME.matcher(cells.get(0)).matches()) {
                checksums.put(cells.get(0), cells.get(1));
            }
        }
        if (Files.exists(folder.resolve(FIRST_NAME))) {
            for (String name :
                    Iterables.concat(FIRST_UNLISTED, Iterables.filter(lines(FIRST_NAME), Manifest::isTable))) {
                if (isOrdinary(name)) {
                    add(name, folder.resolve(name));
                }
            }
        }
    }

    static boolean isTable(String name) {
        return name.matches("\\w+\\.csv");
    }

    ImmutableSet<String> names() {
        return ImmutableSet.copyOf(checksums.keySet());
    }

    /** Returns whether a file is as a report left it. */
    boolean isUnchanged(String name) throws IOException {
        return checksums.containsKey(name)
                && isOrdinary(name)
                && checksums.containsEntry(name, checksum(folder.resolve(name)));
    }

    /** Notes that a name may have the content of a file, and returns its checksum. */
    @CanIgnoreReturnValue
    String add(String name, Path content) throws IOException {
        String checksum = checksum(content);
        checksums.put(name, checksum);
        return checksum;
    }

    /** Notes that a name has this content and no other. */
    void settle(String name, String checksum) {
        checksums.replaceValues(name, List.of(checksum));
    }

    void remove(String name) {
        checksums.removeAll(name);
    }

    void save(Drafts drafts) throws IOException {
        Path draft = drafts.write(out -> {
            out.write(HEADER + "\n");
            for (Map.Entry<String, String> entry : checksums.entries()) {
                out.write(entry.getKey() + " " + entry.getValue() + "\n");
            }
        });
        Files.move(draft, folder.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
        Files.deleteIfExists(folder.resolve(FIRST_NAME));
    }

    private boolean isOrdinary(String name) {
        return Files.isRegularFile(folder.resolve(name), LinkOption.NOFOLLOW_LINKS);
    }

    private List<String> lines(String name) throws IOException {
        if (!Files.isRegularFile(folder.resolve(name))) {
            return List.of();
        }
        return MoreFiles.asByteSource(folder.resolve(name))
                .slice(0, MAX_BYTES)
                .asCharSource(UTF_8)
                .readLines();
    }

    /** It has to notice an edit, not a forgery, so a fast checksum serves. */
    private static String checksum(Path file) throws IOException {
        return Files.size(file) + " "
                + Long.toHexString(
                        MoreFiles.asByteSource(file).hash(Hashing.crc32()).padToLong());
    }
}
