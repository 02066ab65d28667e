package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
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

/** Reads job logs that need a hint. Immutable: each option returns a new reader. */
public final class LogReader {
    private static final int SNIFFED = 1 << 18;

    final boolean gpus;
    final ImmutableMap<Column, String> columns;
    final ImmutableList<String> header;
    final String delimiter;
    private final Optional<DateOrder> dateOrder;

    /** How a date such as 01/02/2024 is read. */
    public enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST
    }

    LogReader(
            boolean gpus,
            ImmutableMap<Column, String> columns,
            ImmutableList<String> header,
            String delimiter,
            Optional<DateOrder> dateOrder) {
        this.gpus = gpus;
        this.columns = columns;
        this.header = header;
        this.delimiter = delimiter;
        this.dateOrder = dateOrder;
    }

    /** Takes a job's GPUs as its size. Otherwise it is the processors, unless the log has only GPUs. */
    public LogReader gpus() {
        return new LogReader(true, columns, header, delimiter, dateOrder);
    }

    /** Says under which header a column stands. */
    public LogReader column(Column column, String name) {
        checkArgument(!Column.normalised(name).isEmpty(), "The name of %s needs a letter or digit", column);
        return new LogReader(
                gpus,
                ImmutableMap.<Column, String>builder()
                        .putAll(columns)
                        .put(column, name)
                        .buildKeepingLast(),
                header,
                delimiter,
                dateOrder);
    }

    /** Names the columns of a file that has no header row, such as {@code sacct -n} writes. */
    public LogReader header(String... names) {
        checkArgument(names.length > 0, "Name at least one column");
        return new LogReader(gpus, columns, ImmutableList.copyOf(names), delimiter, dateOrder);
    }

    /** Sets the text between cells, where it is not a comma, semicolon, tab or bar. */
    public LogReader delimiter(String text) {
        checkArgument(!text.isEmpty(), "The delimiter must not be empty");
        return new LogReader(gpus, columns, header, text, dateOrder);
    }

    /** Settles the order of day and month, where no date in the file does. */
    public LogReader dateOrder(DateOrder order) {
        return new LogReader(gpus, columns, header, delimiter, Optional.of(order));
    }

    /** Reads a log, as {@link JobLog#open(Path)} does. */
    public JobLog open(String file) {
        return open(Path.of(file));
    }

    /** Reads a log, as {@link JobLog#open(Path)} does. */
    public JobLog open(Path file) {
        Dates dates = new Dates(dateOrder);
        JobLog log = read(file, dates);
        return dates.reconsider(file)
                .map(settled -> read(file, new Dates(Optional.of(settled))))
                .orElse(log);
    }

    private JobLog read(Path file, Dates dates) {
        LogBuilder log = new LogBuilder(file);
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
                SacctJson.read(in, gpus, log);
            } else if (header.isEmpty() && Swf.recognises(start)) {
                Swf.read(in, gpus, log);
            } else {
                new TableLog(this, start, dates, log).read(in);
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
