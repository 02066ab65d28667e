package dev.rankscope.examples.launcher;

import dev.rankscope.breakdown.DeviceTime;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import dev.rankscope.core.Result;
import dev.rankscope.report.Report;
import java.nio.file.Path;
import java.util.Optional;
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
            description = "Compares a typical rank, or that of --compare, with this good run.")
    @Nullable
    Path baseline;

    @Override
    public Answer answer(Progress progress) {

        DeviceTime query = input.inSteps(DeviceTime.of(input.open(progress)), DeviceTime::steps);
        Result result = query.breakdown();
        Optional<Profile> good = Optional.ofNullable(baseline).map(path -> input.open(path, progress));
        if (good.isPresent() && rank == null) {
            result = query.compare(good.get()).and(result);
        }
        result = Analysis.with(
                result,
                "--compare",
                rank,
                (breakdown, chosen) -> good.map(run -> query.compare(chosen, run))
                        .orElseGet(() -> query.compare(chosen))
                        .and(breakdown));
        Report report = Report.of(result).title("Device time of " + input.path.getFileName());
        return rank == null && baseline == null
                ? Answer.of(report, "device_time", "idle_causes", "kernel_families")
                : Answer.of(report, "kernel_changes", "host_changes");
    }
}
