package dev.rankscope.scheduling.log;

import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Workers;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Refuses a line that is too long to be a log's, before it fills the memory. JSON may be one line, and limits itself. */
final class LineLimit extends FilterInputStream {
    private static final int LONGEST = 16 << 20;

    private final Path file;
    private long sinceBreak;

    LineLimit(Path file, InputStream in) {
        super(in);
        this.file = file;
    }

    @Override
    public int read(byte[] target, int offset, int wanted) throws IOException {
        int count = in.read(target, offset, wanted);
        int last = offset + count - 1;
        while (last >= offset && target[last] != '\n' && target[last] != '\r' && target[last] != '}') {
            last--;
        }
        sinceBreak = last >= offset ? 0 : sinceBreak + count;
        if (sinceBreak > LONGEST) {
            throw new InputException(file + " has a line of over 16 MB, which no job log has. Check the path.");
        }
        Workers.checkInterrupted();
        return count;
    }
}
