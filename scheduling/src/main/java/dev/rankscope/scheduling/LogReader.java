package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.log.ColumnNames;
import dev.rankscope.scheduling.log.LogFile;
import dev.rankscope.scheduling.log.LogHints;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Optional;

/** Reads job logs that need a hint. Immutable: each option returns a new reader. */
public final class LogReader {

    private final boolean gpus;
    private final ImmutableMap<Column, String> columns;
    private final ImmutableList<String> header;
    private final String delimiter;
    private final Optional<DateOrder> dateOrder;
    private final ZoneId zone;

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
            Optional<DateOrder> dateOrder,
            ZoneId zone) {
        this.zone = zone;
        this.gpus = gpus;
        this.columns = columns;
        this.header = header;
        this.delimiter = delimiter;
        this.dateOrder = dateOrder;
    }

    /** Takes a job's GPUs as its size. Otherwise it is the processors, unless the log has only GPUs. */
    public LogReader gpus() {
        return new LogReader(true, columns, header, delimiter, dateOrder, zone);
    }

    /** Says under which header a column stands. */
    public LogReader column(Column column, String name) {
        checkArgument(!ColumnNames.normalised(name).isEmpty(), "The name of %s needs a letter or digit", column);
        return new LogReader(
                gpus,
                ImmutableMap.<Column, String>builder()
                        .putAll(columns)
                        .put(column, name)
                        .buildKeepingLast(),
                header,
                delimiter,
                dateOrder,
                zone);
    }

    /** Names the columns of a file that has no header row, such as {@code sacct -n} writes. */
    public LogReader header(String... names) {
        checkArgument(names.length > 0, "Name at least one column");
        return new LogReader(gpus, columns, ImmutableList.copyOf(names), delimiter, dateOrder, zone);
    }

    /** Sets the text between cells, where it is not a comma, semicolon, tab or bar. */
    public LogReader delimiter(String text) {
        checkArgument(!text.isEmpty(), "The delimiter must not be empty");
        return new LogReader(gpus, columns, header, text, dateOrder, zone);
    }

    /** Settles the order of day and month, where no date in the file does. */
    public LogReader dateOrder(DateOrder order) {
        return new LogReader(gpus, columns, header, delimiter, Optional.of(order), zone);
    }

    /** Says in which zone the log's times are written, so that a change to or from summer time adds no hour to a wait. */
    public LogReader zone(ZoneId local) {
        return new LogReader(gpus, columns, header, delimiter, dateOrder, local);
    }

    /** Reads a log, as {@link JobLog#open(Path)} does. */
    public JobLog open(String file) {
        return open(Path.of(file));
    }

    /** Reads a log, as {@link JobLog#open(Path)} does. */
    public JobLog open(Path file) {
        return new JobLog(LogFile.read(file, new LogHints(gpus, columns, header, delimiter, dateOrder, zone)));
    }

    @Override
    public String toString() {
        return Text.line("A reader of job logs, with " + (gpus ? "GPUs" : "processors") + " as the size"
                + (columns.isEmpty() ? "" : ", columns " + columns) + (header.isEmpty() ? "" : ", header " + header)
                + ". Call open(file).");
    }
}
