package dev.rankscope.core.internal;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;

/** Writes a file whole or not at all, and never over an input. */
public final class AtomicFile {
    /** Produces a file's text. */
    public interface Content {
        void writeTo(Writer out) throws IOException;
    }

    private AtomicFile() {}

    /** Writes or replaces a file that the caller named, gzipped if the name says so. A symbolic link is followed, and stays. */
    @CanIgnoreReturnValue
    public static Path write(Path file, Collection<Path> inputs, Content content) {
        try {
            Path target = file;
            if (Files.exists(file)) {
                if (new InputFiles(inputs).contains(file)) {
                    throw new InputException(
                            file + " is an input of this result, so it is not replaced. Name another file.");
                } else if (!Files.isRegularFile(file)) {
                    throw failure(file, new IOException("it is not an ordinary file"));
                }
                target = file.toRealPath();
            }
            try (Drafts drafts = new Drafts(target.resolveSibling(""))) {
                Files.move(
                        drafts.write(content, Ascii.toLowerCase(file.toString()).endsWith(".gz")),
                        target,
                        StandardCopyOption.ATOMIC_MOVE);
            }
            return file;
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    public static UncheckedIOException failure(Path file, IOException cause) {
        return new UncheckedIOException(
                Text.line(file + " cannot be written (" + Text.reason(cause)
                        + "). Check the path, its permissions and the free space."),
                cause);
    }
}
