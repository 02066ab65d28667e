package dev.rankscope.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Writes files beside their place, and moves them there once all are complete. */
public final class AtomicFile {
    /** Produces a file's text. */
    public interface Content {
        void writeTo(Writer out) throws IOException;
    }

    private AtomicFile() {}

    @CanIgnoreReturnValue
    public static Path write(Path file, Content content) {
        writeAll(Map.of(file, content));
        return file;
    }

    public static void writeAll(Map<Path, Content> files) {
        Map<Path, Path> drafts = new LinkedHashMap<>();
        Path current = Path.of("");
        try {
            for (Map.Entry<Path, Content> file : files.entrySet()) {
                current = file.getKey();
                Path draft = current.resolveSibling(
                        ".rankscope-" + Long.toHexString(new SplittableRandom().nextLong()) + ".tmp");
                MoreFiles.createParentDirectories(draft);
                try (Writer out = new BufferedWriter(
                        new OutputStreamWriter(Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW), UTF_8),
                        1 << 16)) {
                    drafts.put(draft, current);
                    file.getValue().writeTo(out);
                }
            }
            for (Map.Entry<Path, Path> draft : drafts.entrySet()) {
                current = draft.getValue();
                Files.move(draft.getKey(), current, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw failure(current, e);
        } finally {
            drafts.keySet().forEach(draft -> draft.toFile().delete());
        }
    }

    public static UncheckedIOException failure(Path file, IOException cause) {
        return new UncheckedIOException(
                file + " cannot be written (" + cause + "). Check the path, its permissions and the free space.",
                cause);
    }
}
