package dev.rankscope.examples.launcher;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.scheduling.Column;
import dev.rankscope.scheduling.JobLog;
import dev.rankscope.scheduling.LogReader;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.scheduling.SlurmCluster;
import dev.rankscope.scheduling.SlurmReplay;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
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
            split = ",",
            description =
                    "The machine's processors or GPUs, where the log does not state them. Further numbers are replayed beside the first.")
    List<Integer> capacities = new ArrayList<>();

    @Option(
            names = "--slurm",
            paramLabel = "PATH",
            description =
                    "Models this Slurm cluster: slurm.conf, or a folder with it and the output of scontrol, sacctmgr and sshare.")
    @Nullable
    Path slurm;

    @Option(
            names = "--replays",
            paramLabel = "N",
            description = "How often each configuration of Slurm is replayed; up to 16 by default.")
    @Nullable
    Integer replays;

    @Option(
            names = "--partition",
            paramLabel = "NAME",
            split = ",",
            description = "Keeps the jobs of these partitions.")
    List<String> partitions = new ArrayList<>();

    @Option(names = "--account", paramLabel = "NAME", split = ",", description = "Keeps the jobs of these accounts.")
    List<String> accounts = new ArrayList<>();

    @Option(
            names = "--qos",
            paramLabel = "NAME",
            split = ",",
            description = "Keeps the jobs of these qualities of service.")
    List<String> qos = new ArrayList<>();

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The time zone of the log's times, such as Europe/Berlin.")
    @Nullable
    ZoneId zone;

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
        reader = Analysis.with(reader, "--zone", zone, LogReader::zone);
        reader = header.isEmpty()
                ? reader
                : reader.header(header.stream().map(String::strip).toArray(String[]::new));
        for (Map.Entry<Column, String> column : columns.entrySet()) {
            reader = Analysis.with(
                    reader, "--columns", column, (some, named) -> some.column(named.getKey(), named.getValue()));
        }
        if (slurm == null ? replays != null : !capacities.isEmpty()) {
            throw new InputException(
                    slurm == null ? "--replays needs --slurm." : "Give --capacity or --slurm, not both.");
        }
        Replay replay = Replay.of(reader.open(file)).progress(progress);
        replay = Analysis.with(
                replay,
                "--capacity",
                capacities.isEmpty() ? null : capacities,
                (all, sizes) -> all.capacities(sizes.get(0), Ints.toArray(sizes.subList(1, sizes.size()))));
        replay = Analysis.with(replay, "--partition", names(partitions), Replay::partitions);
        replay = Analysis.with(replay, "--account", names(accounts), Replay::accounts);
        replay = Analysis.with(replay, "--qos", names(qos), Replay::qos);
        return from == null && to == null
                ? replay
                : Analysis.with(
                        replay,
                        "--to",
                        requireNonNullElse(to, LocalDate.MAX),
                        (all, last) -> all.between(requireNonNullElse(from, LocalDate.EPOCH), last));
    }

    private static String @Nullable [] names(List<String> given) {
        return given.isEmpty() ? null : given.toArray(String[]::new);
    }

    SlurmReplay on(Replay replay, SlurmCluster cluster) {
        return Analysis.with(replay.on(cluster), "--replays", replays, SlurmReplay::replays);
    }
}
