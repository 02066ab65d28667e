package dev.rankscope.examples.launcher;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import dev.rankscope.report.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "diagnose", description = "Says which rank is slow, why, and what that costs.", sortOptions = false)
final class DiagnoseCommand implements Analysis {
    @Parameters(paramLabel = "PATH", description = "A profiler's output folder, or one file.")
    Path path = Path.of("");

    @Option(names = "--baseline", paramLabel = "PATH", description = "The profile of a good run, to compare with.")
    @Nullable
    Path baseline;

    @Option(names = "--steps", paramLabel = "FIRST-LAST", description = "Keeps these steps, both included.")
    @Nullable
    String steps;

    @Option(
            names = "--communication",
            paramLabel = "REGEX",
            description = "Takes kernels with such a name for communication. It can be repeated.")
    List<String> communication = new ArrayList<>();

    private Profile open(Path where, Progress progress) {
        return Analysis.with(
                Profile.open(where).progress(progress),
                "--communication",
                communication.isEmpty() ? null : communication.toArray(String[]::new),
                Profile::communicationKernels);
    }

    @Override
    public Answer answer(Progress progress) {
        Profile profile = open(path, progress);
        SlowRanks query = Analysis.with(
                SlowRanks.in(profile), "--steps", steps, (all, range) -> all.steps(end(range, 1), end(range, 2)));
        CommStats statistics = Analysis.with(
                CommStats.of(profile), "--steps", steps, (all, range) -> all.steps(end(range, 1), end(range, 2)));
        if (baseline != null) {
            query = query.against(open(baseline, progress));
        }
        return Answer.of(
                Report.of(query.diagnose(), query.vote(), statistics.summarize())
                        .title("Diagnosis of " + path.getFileName()),
                "rank_breakdown",
                "baseline_changes");
    }

    private static int end(String range, int which) {
        Matcher ends = Pattern.compile("(\\d{1,9})-(\\d{1,9})").matcher(range);
        checkArgument(ends.matches(), "expected a range such as 10-20 but was '%s'", range);
        return Integer.parseInt(ends.group(which));
    }
}
