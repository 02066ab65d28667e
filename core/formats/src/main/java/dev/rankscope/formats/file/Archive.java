package dev.rankscope.formats.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Reading;
import dev.rankscope.core.internal.TemporaryFolder;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.formats.json.Gzip;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Reads the profile in a tar or a zip file, from a temporary folder that lasts as long as the reading. */
final class Archive {
    /** Traces pack about 30 times, and deflate can reach 1,000. */
    private static final long MAX_RATIO = 200;

    /** Any archive may unpack to this much, since small simulated files pack far better than real ones. */
    private static final long ALWAYS_ALLOWED_BYTES = 256L << 20;

    /** An Ascend rank has some hundreds of raw files. */
    private static final int MAX_ENTRIES = 1_000_000;

    private final Path file;
    private final Path folder;
    private final long limit;
    private final Set<Path> files = new HashSet<>();
    private final List<String> warnings = new ArrayList<>();
    private final byte[] buffer = new byte[1 << 16];
    private long bytes;
    private int entries;

    private Archive(Path file, Path folder) throws IOException {
        this.file = file;
        this.folder = folder;
        limit = Math.max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * Files.size(file));
    }

    /** {@code content} is a tar, a zip, or a gzipped database, which is an archive of one file. */
    static List<RankData> read(Path file, Content content, Needs needs, Reading reading) throws IOException {
        try (TemporaryFolder temporary = TemporaryFolder.create()) {
            // Messages name files from the temporary folder on, and so start with the archive's name.
            Archive archive = new Archive(file, temporary.path().resolve(String.valueOf(file.getFileName())));
            archive.unpack(content);
            return archive.read(temporary.path(), needs, reading);
        }
    }

    private void unpack(Content content) throws IOException {
        try {
            if (content == Content.ZIP) {
                unzip();
            } else {
                try (InputStream in = Gzip.open(file)) {
                    if (content == Content.TAR) {
                        untar(new TarArchiveInputStream(in, UTF_8.name()));
                    } else {
                        write(MoreFiles.getNameWithoutExtension(file) + ".sqlite", in);
                    }
                }
            }
        } catch (UncheckedIOException e) {
            throw new InputException(
                    file + " cannot be unpacked in the temporary folder (" + Text.reason(requireNonNull(e.getCause()))
                            + "). Make room there, or unpack it yourself.",
                    e);
        } catch (IOException | IllegalArgumentException e) {
            Workers.checkInterrupted();
            if (files.isEmpty()) {
                throw new InputException(
                        file
                                + " is not an intact archive, or is encrypted or packed by a rare method. Copy it again, or unpack it yourself.",
                        e);
            }
            warnings.add(file + ": the archive is cut off or corrupt; the files before that point are kept.");
        }
    }

    private void untar(TarArchiveInputStream tar) throws IOException {
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            boolean plain = !entry.isDirectory() && !entry.isLink() && !entry.isSymbolicLink();
            // Skipping an entry unpacks it too, so it counts.
            write(plain ? entry.getName() : "", tar);
        }
    }

    private void unzip() throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntriesInPhysicalOrder())) {
                if (!entry.isDirectory()
                        && !entry.isUnixSymlink()
                        && !FileFormat.NO_PROFILE.matcher(entry.getName()).matches()) {
                    try (InputStream in = zip.getInputStream(entry)) {
                        write(entry.getName(), in);
                    }
                }
            }
        }
    }

    /** Parts of a name that would lead out of the folder are dropped. */
    private void write(String name, InputStream in) throws IOException {
        Path target = folder;
        for (String part :
                Splitter.on(CharMatcher.anyOf("/\\")).omitEmptyStrings().split(name)) {
            Path next = target.resolve(Text.line(part)).normalize();
            target = target.equals(next.getParent()) ? next : target;
        }
        boolean kept =
                !target.equals(folder) && !FileFormat.NO_PROFILE.matcher(name).matches();
        entries++;
        try (OutputStream out = kept ? create(target) : OutputStream.nullOutputStream()) {
            for (int count = 0; count >= 0; count = in.read(buffer)) {
                Workers.checkInterrupted();
                bytes += count;
                if (bytes > limit || entries > MAX_ENTRIES) {
                    throw new InputException(
                            file + " is past the limit of " + MAX_ENTRIES + " files, or unpacks to over " + MAX_RATIO
                                    + " times its size. If it is a profile, unpack it yourself.");
                }
                put(out, count);
            }
        }
    }

    /** A failure to write is unchecked, which tells it from damage in the archive. */
    private OutputStream create(Path target) {
        try {
            MoreFiles.createParentDirectories(target);
            files.add(target);
            return Files.newOutputStream(target);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void put(OutputStream out, int count) {
        try {
            out.write(buffer, 0, count);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<RankData> read(Path root, Needs needs, Reading reading) throws IOException {
        for (Path inner : List.copyOf(files)) {
            Content content = Content.of(Content.head(inner));
            if (content == Content.TAR || content == Content.ZIP) {
                files.remove(inner);
                warnings.add(Text.below(root, inner)
                        + " is an archive inside an archive, which is not opened. Unpack the outer one first.");
            }
        }
        Capture.Found found = Capture.among(files);
        List<Capture.Outcome> outcomes = Capture.Outcome.ofAll(
                found.usual(),
                found.captures().size(),
                chosen -> reading.map(chosen.size(), i -> {
                    Capture capture = found.captures().get(chosen.get(i));
                    return capture.files().stream().anyMatch(part -> reading.wants(Text.below(root, part)))
                            ? capture.read(needs, root, reading)
                            : Capture.Outcome.of(List.of());
                }));
        List<RankData> ranks =
                outcomes.stream().flatMap(outcome -> outcome.ranks().stream()).toList();
        if (ranks.isEmpty()) {
            throw outcomes.stream()
                    .map(Capture.Outcome::failure)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseGet(() -> InputException.otherContent(
                            warnings.isEmpty()
                                    ? file + " is an archive without a profile. Check what was packed."
                                    : warnings.get(0)));
        }
        outcomes.forEach(outcome -> outcome.warning().ifPresent(warnings::add));
        return withWarnings(ranks, warnings);
    }

    /** Gives what concerns a whole file to the first of its ranks. */
    static List<RankData> withWarnings(List<RankData> ranks, List<String> warnings) {
        return IntStream.range(0, ranks.size())
                .mapToObj(i -> i == 0 ? ranks.get(0).withWarnings(warnings) : ranks.get(i))
                .toList();
    }
}
