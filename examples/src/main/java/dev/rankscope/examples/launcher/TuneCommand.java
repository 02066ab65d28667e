package dev.rankscope.examples.launcher;

import com.google.common.base.Ascii;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.report.Report;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.scheduling.SlurmCluster;
import dev.rankscope.scheduling.SlurmTuner;
import dev.rankscope.scheduling.SlurmTuning;
import dev.rankscope.scheduling.Tuner;
import dev.rankscope.scheduling.Tuning;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tune", description = "Searches priority weights on a job log.", sortOptions = false)
final class TuneCommand implements Analysis {
    /** What a search can minimise. */
    enum Metric {
        MEAN_BOUNDED_SLOWDOWN,
        MEAN_SLOWDOWN,
        MEAN_WAIT,
        P95_WAIT,
        STD_WAIT,
        MEAN_RESPONSE;

        String words() {
            return Ascii.toLowerCase(name()).replace('_', ' ');
        }

        double of(Metrics metrics) {
            return switch (this) {
                case MEAN_BOUNDED_SLOWDOWN -> metrics.meanBoundedSlowdown();
                case MEAN_SLOWDOWN -> metrics.meanSlowdown();
                case MEAN_WAIT -> metrics.meanWait();
                case P95_WAIT -> metrics.p95Wait();
                case STD_WAIT -> metrics.stdWait();
                case MEAN_RESPONSE -> metrics.meanResponse();
            };
        }
    }

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            description =
                    "What to minimise: meanBoundedSlowdown (the default), meanSlowdown, meanWait (the default with --slurm), p95Wait, stdWait or meanResponse.")
    @Nullable
    Metric metric;

    @Option(names = "--seed", paramLabel = "N", description = "The search's seed; 1 by default.")
    @Nullable
    Long seed;

    @Mixin
    LogOptions log = new LogOptions();

    @Override
    public Answer answer(Progress progress) {
        if (log.capacities.size() > 1) {
            throw new InputException("Give tune one --capacity.");
        }
        Replay replay = log.replay(progress);
        String title = "Tuning on " + log.file.getFileName();
        if (log.slurm != null) {
            SlurmTuner tuner = Analysis.with(
                    log.on(replay, SlurmCluster.open(log.slurm)).tuner(), "--seed", seed, SlurmTuner::seed);
            SlurmTuning tuning = Analysis.with(
                            tuner, "--metric", metric, (search, goal) -> search.minimising(goal.words(), goal::of))
                    .tune();
            return Answer.of(
                    Report.of(tuning).title(title).attach("weights.conf", out -> out.write(tuning.lines())),
                    "tuning",
                    "weights");
        }
        Tuner tuner = Analysis.with(replay.tuner(), "--seed", seed, Tuner::seed);
        Tuning tuning = Analysis.with(
                        tuner, "--metric", metric, (search, goal) -> search.minimising(goal.words(), goal::of))
                .tune();
        return Answer.of(Report.of(tuning)
                .title(title)
                .attach("weights.txt", out -> out.write(tuning.weights().text())));
    }
}
