package dev.rankscope.examples.launcher;

import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.collectives.Vote;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import dev.rankscope.report.Report;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "diagnose", description = "Says which rank is slow, why, and what that costs.", sortOptions = false)
final class DiagnoseCommand implements Analysis {
    @Mixin
    ProfileOptions input = new ProfileOptions();

    @Option(names = "--baseline", paramLabel = "PATH", description = "The profile of a good run, to compare with.")
    @Nullable
    Path baseline;

    @Override
    public Answer answer(Progress progress) {
        Profile profile = input.open(progress);
        SlowRanks query = input.inSteps(SlowRanks.in(profile), SlowRanks::steps);
        CommStats statistics = input.inSteps(CommStats.of(profile), CommStats::steps);
        if (baseline != null) {
            query = query.against(input.open(baseline, progress));
        }
        Diagnosis diagnosis = query.diagnose();
        Vote vote = query.vote();
        Report report =
                Report.of(diagnosis, vote, statistics.summarize()).title("Diagnosis of " + input.path.getFileName());
        return vote.votes().isEmpty()
                ? Answer.of(report, "rank_breakdown", "baseline_changes")
                : Answer.of(report, "rank_breakdown", "baseline_changes", "rank_stats");
    }
}
