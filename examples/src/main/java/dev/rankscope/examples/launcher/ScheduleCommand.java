package dev.rankscope.examples.launcher;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.core.Result;
import dev.rankscope.report.Report;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.scheduling.SlurmCluster;
import dev.rankscope.scheduling.SlurmSchedules;
import dev.rankscope.scheduling.Tuning;
import java.nio.file.Path;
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
            description =
                    "The policies to compare; fcfs and easy on a flat pool by default. An unknown name lists them all.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--until",
            paramLabel = "SECONDS",
            description = "Cuts the Gantt charts at this time after the first submission.")
    @Nullable
    Integer until;

    @Option(
            names = "--what-if",
            paramLabel = "PATH",
            description = "An edited export of --slurm, or a folder of them. What it does not state stays as it is.")
    @Nullable
    Path whatIf;

    @Option(names = "--why", paramLabel = "JOB", description = "Says why this job waits under --slurm.")
    @Nullable
    String job;

    @Option(names = "--weights", paramLabel = "FILE", description = "Adds the policy whose weights.txt tune wrote.")
    @Nullable
    Path weights;

    @Mixin
    LogOptions log = new LogOptions();

    @Override
    public Answer answer(Progress progress) {
        if (log.slurm == null && (whatIf != null || job != null)) {
            throw new InputException(
                    "--what-if and --why need --slurm. For a flat pool, give several numbers to --capacity.");
        }
        List<Policy> chosen = Lists.newArrayList(Analysis.with(
                new Policy[0],
                "--policy",
                !names.isEmpty() ? names : log.slurm == null ? List.of("fcfs", "easy") : null,
                (none, given) -> policies(given)));
        if (weights != null) {
            chosen.add(Tuning.Weights.open(weights).policy());
        }
        if (whatIf != null && !chosen.isEmpty()) {
            throw new InputException("Give --what-if or other policies, not both.");
        }
        Policy[] policies = chosen.toArray(Policy[]::new);
        Replay replay = Analysis.with(
                log.replay(progress), "--until", until, (all, seconds) -> all.ganttUntil(Duration.ofSeconds(seconds)));
        Result result =
                log.slurm == null ? replay.compare(policies) : onSlurm(replay, SlurmCluster.open(log.slurm), policies);
        if (weights != null) {
            result = result.and(Result.builder("The policy tuned has the weights of " + weights.getFileName() + ".")
                    .inputs(List.of(weights))
                    .build());
        }
        return Answer.of(
                Report.of(result).title("Replay of " + log.file.getFileName()),
                job == null ? "metrics" : "wait_reasons");
    }

    private Result onSlurm(Replay replay, SlurmCluster cluster, Policy[] policies) {
        SlurmSchedules schedules = whatIf == null
                ? log.on(replay, cluster).compare(policies)
                : log.on(replay, cluster).whatIf(cluster.with(whatIf));
        return Analysis.<String, Result>with(
                schedules, "--why", job, (all, id) -> schedules.why(id).and(all));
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
