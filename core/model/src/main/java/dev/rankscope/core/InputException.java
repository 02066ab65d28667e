package dev.rankscope.core;

import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Bad input. The message names the file, the fault and the next move. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean otherContent;

    /** Reports a fault that has no underlying exception. */
    public InputException(String message) {
        this(message, null, false);
    }

    /** Reports a fault and keeps its cause. */
    public InputException(String message, Throwable cause) {
        this(message, cause, false);
    }

    private InputException(String message, @Nullable Throwable cause, boolean otherContent) {
        super(Text.line(message), cause);
        this.otherContent = otherContent;
    }

    /** Reports an intact file that holds something else than a rank that can be read, such as another profiler's format. */
    public static InputException otherContent(String message) {
        return new InputException(message, null, true);
    }

    /** Returns whether this came from {@link #otherContent}, so that no rank was lost. */
    public boolean isAboutOtherContent() {
        return otherContent;
    }

    /** Returns the same fault in other words. */
    public InputException reworded(String message) {
        return new InputException(message, this, otherContent);
    }

    /** Reports that the operating system could not supply a file. */
    public static InputException unreadable(Path file, IOException cause) {
        return new InputException(
                cause instanceof NoSuchFileException
                        ? file + " does not exist. Check the path."
                        : file + " cannot be read (" + Text.reason(cause)
                                + "). Check its permissions, or copy it again.",
                cause);
    }
}
