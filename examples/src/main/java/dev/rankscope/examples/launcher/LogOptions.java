package dev.rankscope.examples.launcher;

import static java.util.Objects.requireNonNullElse;

import dev.rankscope.core.Progress;
import dev.rankscope.scheduling.Column;
import dev.rankscope.scheduling.JobLog;
import dev.rankscope.scheduling.LogReader;
import dev.rankscope.scheduling.Replay;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of every command that replays a job log. */
final class LogOptions {
    @Parameters(paramLabel = "LOG", description = "A job log: Standard Workload Format, sacct output or CSV.")
    Path file = Path.of("");

    @Option(
            names = "--capacity",
            paramLabel = "N",
            description = "The machine's processors or GPUs, where the log does not state them.")
    @Nullable
    Integer capacity;

    @Option(names = "--gpus", description = "Takes a job's GPUs as its size.")
    boolean gpus;

    @Option(
            names = "--from",
            paramLabel = "DATE",
            description = "Keeps the jobs submitted from this day on, such as 2026-01-31.")
    @Nullable
    LocalDate from;

    @Option(names = "--to", paramLabel = "DATE", description = "Keeps the jobs submitted up to this day.")
    @Nullable
    LocalDate to;

    @Option(
            names = "--dates",
            paramLabel = "ORDER",
            description = "day-first or month-first, for dates such as 01/02/2026.")
    LogReader.@Nullable DateOrder dates;

    @Option(
            names = "--columns",
            paramLabel = "COLUMN=NAME",
            split = ",",
            description = "Unusual headers, such as submit=created,cores=width.")
    Map<Column, String> columns = new LinkedHashMap<>();

    @Option(
            names = "--header",
            paramLabel = "NAME",
            split = ",",
            description = "The columns of a file that has no header row.")
    List<String> header = new ArrayList<>();

    @Option(
            names = "--delimiter",
            paramLabel = "TEXT",
            description = "What stands between cells, if no comma, semicolon, tab or bar.")
    @Nullable
    String delimiter;

    Replay replay(Progress progress) {
        LogReader reader = gpus ? JobLog.reader().gpus() : JobLog.reader();
        reader = Analysis.with(reader, "--delimiter", delimiter, LogReader::delimiter);
        reader = Analysis.with(reader, "--dates", dates, LogReader::dateOrder);
        reader = header.isEmpty()
                ? reader
                : reader.header(header.stream().map(String::strip).toArray(String[]::new));
        for (Map.Entry<Column, String> column : columns.entrySet()) {
            reader = Analysis.with(
                    reader, "--columns", column, (some, named) -> some.column(named.getKey(), named.getValue()));
        }
        Replay replay = Analysis.with(
                Replay.of(reader.open(file)).progress(progress), "--capacity", capacity, Replay::capacity);
        return from == null && to == null
                ? replay
                : Analysis.with(
                        replay,
                        "--to",
                        requireNonNullElse(to, LocalDate.MAX),
                        (all, last) -> all.between(requireNonNullElse(from, LocalDate.EPOCH), last));
    }
}
