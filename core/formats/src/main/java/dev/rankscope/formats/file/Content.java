package dev.rankscope.formats.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.ImmutableMap;
import dev.rankscope.formats.json.Gzip;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/** What a file holds, judged by its first bytes. */
enum Content {
    JSON,
    SQLITE,
    TAR,
    ZIP,
    PICKLE,
    NSIGHT_REPORT,
    /** A compression that is not read. */
    PACKED,
    OTHER;

    /** A tar's first header has this many bytes. */
    private static final int HEAD_BYTES = 512;

    private static final ImmutableMap<Content, Pattern> STARTS = ImmutableMap.of(
            TAR, Pattern.compile("(?s).{257}ustar"),
            JSON, Pattern.compile("(?:\\xef\\xbb\\xbf)?\\s*[{\\[]"),
            SQLITE, Pattern.compile("SQLite format 3\\x00"),
            ZIP, Pattern.compile("PK\\x03\\x04"),
            PICKLE, Pattern.compile("\\x80[\\x02-\\x05]"),
            NSIGHT_REPORT, Pattern.compile("NVIDIA Tegra Profiler Report"),
            PACKED, Pattern.compile("BZh\\d|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|7z\\xbc\\xaf|Rar!"));

    /** Returns a file's first bytes, from inside any gzip, as one character each. */
    static String head(Path file) throws IOException {
        try (InputStream in = Gzip.open(file)) {
            return new String(in.readNBytes(HEAD_BYTES), ISO_8859_1);
        } catch (ZipException | EOFException e) {
            return "";
        }
    }

    static Content of(String head) {
        return STARTS.entrySet().stream()
                .filter(start -> start.getValue().matcher(head).lookingAt())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(OTHER);
    }
}
