package dev.rankscope.formats.chrome;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rankscope.core.internal.Workers;
import dev.rankscope.formats.json.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;

/** A stream that remembers its latest bytes, so that reading can resume behind a damaged spot. */
final class TraceWindow extends InputStream {
    /** The longest stretch that is kept for repair. */
    static final int MAX_KEPT = 2 * Json.MAX_TOKEN;

    /** A read that meets corrupt compression yields nothing, so reads stay short however large the window is. */
    private static final int READ_BYTES = 1 << 16;

    private final InputStream source;
    private byte[] bytes = new byte[1 << 16];
    private long first;
    private int length;
    private long position;
    private long kept;
    private byte[] prefix = new byte[0];
    private int prefixRead;
    private boolean ended;
    private boolean broken;

    TraceWindow(InputStream source) {
        this.source = source;
    }

    /** Returns whether the compression ended early or was corrupt. */
    boolean isBroken() {
        return broken;
    }

    /** Allows the bytes before an offset to be forgotten. */
    void keepFrom(long offset) {
        kept = offset;
    }

    /** Returns the earliest offset that is still wanted and still there. */
    long kept() {
        return Math.max(kept, first);
    }

    /** Makes the next reads give {@code text}, then the bytes from an offset. */
    void resume(String text, long offset) {
        prefix = text.getBytes(UTF_8);
        prefixRead = 0;
        position = offset;
        kept = offset;
    }

    /** Returns the byte at an offset that is kept or yet to come, or -1 past the end. */
    int at(long offset) throws IOException {
        while (offset >= first + length && !ended) {
            fill();
        }
        return offset >= first && offset < first + length ? bytes[(int) (offset - first)] & 0xff : -1;
    }

    void copy(long from, long to, byte[] target, int offset) {
        System.arraycopy(bytes, (int) (from - first), target, offset, (int) (to - from));
    }

    String text(long from, long to) {
        return from < first ? "" : new String(bytes, (int) (from - first), (int) (to - from), UTF_8);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int wanted) throws IOException {
        if (prefixRead < prefix.length) {
            int count = Math.min(wanted, prefix.length - prefixRead);
            System.arraycopy(prefix, prefixRead, target, offset, count);
            prefixRead += count;
            return count;
        }
        if (at(position) < 0) {
            return -1;
        }
        int count = (int) Math.min(wanted, first + length - position);
        System.arraycopy(bytes, (int) (position - first), target, offset, count);
        position += count;
        return count;
    }

    private void fill() throws IOException {
        Workers.checkInterrupted();
        if (length == bytes.length) {
            int dropped = (int) Math.min(length, Math.max(kept() - first, length >= MAX_KEPT ? length / 2 : 0));
            byte[] target = length - dropped > bytes.length / 2 ? new byte[2 * bytes.length] : bytes;
            System.arraycopy(bytes, dropped, target, 0, length - dropped);
            bytes = target;
            first += dropped;
            length -= dropped;
        }
        try {
            int count = source.read(bytes, length, Math.min(READ_BYTES, bytes.length - length));
            ended = count < 0;
            length += Math.max(0, count);
        } catch (EOFException | ZipException e) {
            ended = true;
            broken = true;
        }
    }
}
