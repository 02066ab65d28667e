package dev.rankscope.core;

import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Bad input. The message names the file, the fault and the next move. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Reports a fault that has no underlying exception. */
    public InputException(String message) {
        super(Text.line(message));
    }

    /** Reports a fault and keeps its cause. */
    public InputException(String message, Throwable cause) {
        super(Text.line(message), cause);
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
