package dev.rankscope.examples.launcher;

import dev.rankscope.breakdown.DeviceTime;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.core.Result;
import dev.rankscope.report.Report;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "breakdown", description = "Shows where device time goes, on one rank or many.", sortOptions = false)
final class BreakdownCommand implements Analysis {
    @Mixin
    ProfileOptions input = new ProfileOptions();

    @Option(
            names = "--compare",
            paramLabel = "RANK",
            description = "Compares this rank with its peers, kernel by kernel.")
    @Nullable
    Integer rank;

    @Option(
            names = "--baseline",
            paramLabel = "PATH",
            description = "Compares a typical rank with one of this good run.")
    @Nullable
    Path baseline;

    @Override
    public Answer answer(Progress progress) {
        if (rank != null && baseline != null) {
            throw new InputException("Give --compare or --baseline, not both.");
        }
        DeviceTime query = input.inSteps(DeviceTime.of(input.open(progress)), DeviceTime::steps);
        Result result = query.breakdown();
        if (baseline != null) {
            result = query.compare(input.open(baseline, progress)).and(result);
        }
        result = Analysis.with(
                result,
                "--compare",
                rank,
                (breakdown, chosen) -> query.compare(chosen).and(breakdown));
        Report report = Report.of(result).title("Device time of " + input.path.getFileName());
        return rank == null && baseline == null
                ? Answer.of(report, "device_time", "idle_causes", "kernel_families")
                : Answer.of(report, "kernel_changes", "host_changes");
    }
}
