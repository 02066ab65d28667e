package dev.rankscope.examples.launcher;

import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Progress;
import dev.rankscope.microbatch.Backend;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.microbatch.Segmentation;
import dev.rankscope.report.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "microbatches",
        description = "Cuts each rank's timeline into tasks and forward and backward passes.",
        sortOptions = false)
final class MicroBatchesCommand implements Analysis {
    @Parameters(paramLabel = "PATH", description = "A profiler's output folder, or one file.")
    Path path = Path.of("");

    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description = "pipeline, fsdp2, fsdp, megatron, ddp, autograd or ranges. By default it is detected.")
    @Nullable
    Backend backend;

    @Option(
            names = "--tasks",
            paramLabel = "FILE",
            description = "MindStudio Insight's RLMstxConfig.json, with further tasks.")
    List<Path> tasks = new ArrayList<>();

    @Override
    public Answer answer(Progress progress) {
        MicroBatches query = MicroBatches.in(Profile.open(path).progress(progress));
        for (Path file : tasks) {
            query = query.tasksFrom(file);
        }
        Segmentation found = Analysis.with(query, "--backend", backend, MicroBatches::backend)
                .segment();
        Report report = Report.of(found)
                .title("Micro-batches of " + path.getFileName())
                .attach("timeline.json", found::writeChromeTrace);
        return Answer.of(
                report,
                "pass_stats",
                "pipeline_bubble",
                found.findings(FindingKind.SLOW_PASSES).isEmpty() ? "role_time" : "task_time");
    }
}
