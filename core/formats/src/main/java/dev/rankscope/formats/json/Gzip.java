package dev.rankscope.formats.json;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/** Opens files that may be gzipped. Browsers unpack downloads and keep the name, so only the content counts. */
public final class Gzip {
    private Gzip() {}

    public static boolean isUsedBy(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(2), new byte[] {0x1f, (byte) 0x8b});
        }
    }

    public static InputStream open(Path file) throws IOException {
        boolean gzipped = isUsedBy(file);
        InputStream raw = Files.newInputStream(file);
        try {
            return gzipped ? new GZIPInputStream(raw, 1 << 16) : raw;
        } catch (IOException e) {
            raw.close();
            throw e;
        }
    }
}
