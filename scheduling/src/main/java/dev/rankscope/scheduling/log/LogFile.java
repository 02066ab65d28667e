package dev.rankscope.scheduling.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.rankscope.core.InputException;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Opens a log, and passes it to the reader that its content calls for. */
public final class LogFile {
    private static final int SNIFFED = 1 << 18;

    private LogFile() {}

    public static ParsedLog read(Path file, LogHints hints) {
        Dates dates = new Dates(hints.dateOrder(), hints.zone());
        ParsedLog log = read(file, hints, dates);
        return dates.reconsider(file)
                .map(settled -> read(file, hints, new Dates(Optional.of(settled), hints.zone())))
                .orElse(log);
    }

    private static ParsedLog read(Path file, LogHints hints, Dates dates) {
        LogBuilder log = new LogBuilder(file, hints);
        try (InputStream raw = Files.newInputStream(file);
                BufferedReader in = new BufferedReader(
                        new InputStreamReader(
                                new LineLimit(
                                        file,
                                        Ascii.toLowerCase(file.toString()).endsWith(".gz")
                                                ? new GZIPInputStream(raw, 1 << 16)
                                                : raw),
                                UTF_8),
                        SNIFFED)) {
            in.mark(1);
            if (in.read() != '\uFEFF') {
                in.reset();
            }
            String start = peek(in);
            if (start.indexOf('\0') >= 0) {
                throw new InputException(
                        file + " is not UTF-8 text. Save it as CSV in UTF-8, or end its name in .gz if it is gzipped.");
            } else if (start.stripLeading().startsWith("{")) {
                SacctJson.read(in, hints.gpus(), log);
            } else if (hints.header().isEmpty() && Swf.recognises(start)) {
                Swf.read(in, hints.gpus(), log);
            } else {
                new TableLog(hints, start, dates, log).read(in);
            }
        } catch (EOFException | ZipException e) {
            throw new InputException(file + " is cut off, or is not gzip though its name says so. Copy it again.", e);
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        } catch (UncheckedIOException e) {
            throw InputException.unreadable(file, requireNonNull(e.getCause()));
        }
        return log.build();
    }

    private static String peek(BufferedReader in) throws IOException {
        in.mark(SNIFFED);
        char[] start = new char[SNIFFED];
        int length = 0;
        for (int count = 0; count >= 0 && length < SNIFFED; count = in.read(start, length, SNIFFED - length)) {
            length += count;
        }
        in.reset();
        return new String(start, 0, length);
    }
}
