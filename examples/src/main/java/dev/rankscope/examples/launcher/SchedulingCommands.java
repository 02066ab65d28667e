package dev.rankscope.examples.launcher;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.Progress;
import dev.rankscope.scheduling.Column;
import dev.rankscope.scheduling.JobLog;
import dev.rankscope.scheduling.LogReader;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.scheduling.Schedules;
import dev.rankscope.scheduling.Tuner;
import dev.rankscope.scheduling.Tuning;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The commands that replay a job log. */
record SchedulingCommands(Arguments arguments, Progress progress) {
    private static final ImmutableList<String> SHARED = ImmutableList.of(
            "--capacity", "--gpus", "--columns", "--header", "--delimiter", "--dates", "--from", "--to");

    Commands.Answer schedule() {
        allow("--policy", "--until");
        Policy[] policies =
                list("--policy", "fcfs,easy").stream().map(Policy::named).toArray(Policy[]::new);
        Replay replay = replay();
        Schedules schedules = arguments
                .number("--until")
                .map(seconds -> replay.ganttUntil(Duration.ofSeconds(seconds)))
                .orElse(replay)
                .compare(policies);
        return new Commands.Answer(
                schedules, "Replay of " + arguments.onlyFile().getFileName(), ImmutableList.of("metrics"));
    }

    Commands.Answer tune() {
        allow("--seed", "--metric");
        Map<String, ToDoubleFunction<Metrics>> metrics = ImmutableMap.of(
                "meanBoundedSlowdown",
                Metrics::meanBoundedSlowdown,
                "meanSlowdown",
                Metrics::meanSlowdown,
                "meanWait",
                Metrics::meanWait,
                "p95Wait",
                Metrics::p95Wait,
                "stdWait",
                Metrics::stdWait,
                "meanResponse",
                Metrics::meanResponse);
        Tuner tuner = replay().tuner().seed(arguments.number("--seed").orElse(1));
        Tuning tuning = arguments
                .choice("--metric", metrics.keySet().toArray(String[]::new))
                .map(name -> tuner.minimising(name, requireNonNull(metrics.get(name))))
                .orElse(tuner)
                .tune();
        return new Commands.Answer(tuning, "Tuning on " + arguments.onlyFile().getFileName(), ImmutableList.of());
    }

    private void allow(String... more) {
        arguments.allow(Stream.concat(SHARED.stream(), Stream.of(more)).toArray(String[]::new));
    }

    private Replay replay() {
        LogReader reader = arguments.has("--gpus") ? JobLog.reader().gpus() : JobLog.reader();
        reader = arguments.text("--delimiter").map(reader::delimiter).orElse(reader);
        reader = arguments
                .choice("--dates", LogReader.DateOrder.values())
                .map(reader::dateOrder)
                .orElse(reader);
        reader = arguments.has("--header") ? reader.header(list("--header", "").toArray(String[]::new)) : reader;
        for (String pair : list("--columns", "")) {
            int equals = pair.indexOf('=');
            checkArgument(equals > 0, "--columns takes pairs such as submit=created, not %s", pair);
            reader = reader.column(
                    Arguments.among("--columns", pair.substring(0, equals), Column.values()),
                    pair.substring(equals + 1));
        }
        Replay replay = Replay.of(reader.open(arguments.onlyFile())).progress(progress);
        replay = arguments.number("--capacity").map(replay::capacity).orElse(replay);
        return arguments.has("--from") || arguments.has("--to")
                ? replay.between(date("--from", "1970-01-01"), date("--to", "9999-12-31"))
                : replay;
    }

    private List<String> list(String option, String otherwise) {
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(arguments.text(option).orElse(otherwise));
    }

    private LocalDate date(String option, String otherwise) {
        try {
            return LocalDate.parse(arguments.text(option).orElse(otherwise));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(option + " takes a date such as 2026-01-31", e);
        }
    }
}
