package dev.rankscope.examples.launcher;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.core.Progress;
import dev.rankscope.report.Report;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Replay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "schedule", description = "Replays a job log under queue policies.", sortOptions = false)
final class ScheduleCommand implements Analysis {
    @Option(
            names = "--policy",
            paramLabel = "NAME",
            split = ",",
            defaultValue = "fcfs,easy",
            description = "The policies to compare; fcfs and easy by default. An unknown name lists them all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--until",
            paramLabel = "SECONDS",
            description = "Cuts the Gantt charts at this time after the first submission.")
    @Nullable
    Integer until;

    @Mixin
    LogOptions log = new LogOptions();

    @Override
    public Answer answer(Progress progress) {
        Policy[] policies = Analysis.with(new Policy[0], "--policy", names, (none, given) -> policies(given));
        Replay replay = Analysis.with(
                log.replay(progress), "--until", until, (all, seconds) -> all.ganttUntil(Duration.ofSeconds(seconds)));
        return Answer.of(Report.of(replay.compare(policies)).title("Replay of " + log.file.getFileName()), "metrics");
    }

    private static Policy[] policies(List<String> names) {
        Map<String, Policy> byName = new LinkedHashMap<>();
        names.stream()
                .filter(name -> !name.isBlank())
                .map(Policy::named)
                .forEach(policy -> byName.put(policy.name(), policy));
        checkArgument(!byName.isEmpty(), "name at least one policy");
        return byName.values().toArray(Policy[]::new);
    }
}
