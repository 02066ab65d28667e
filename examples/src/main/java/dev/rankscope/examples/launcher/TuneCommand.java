package dev.rankscope.examples.launcher;

import com.google.common.base.CaseFormat;
import dev.rankscope.core.Progress;
import dev.rankscope.report.Report;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.Tuner;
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
                    "What to minimise: meanBoundedSlowdown (the default), meanSlowdown, meanWait, p95Wait, stdWait or meanResponse.")
    @Nullable
    Metric metric;

    @Option(names = "--seed", paramLabel = "N", description = "The search's seed; 1 by default.")
    @Nullable
    Long seed;

    @Mixin
    LogOptions log = new LogOptions();

    @Override
    public Answer answer(Progress progress) {
        Tuner tuner = Analysis.with(log.replay(progress).tuner(), "--seed", seed, Tuner::seed);
        tuner = Analysis.with(
                tuner,
                "--metric",
                metric,
                (search, goal) -> search.minimising(
                        CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, goal.name()), goal::of));
        return Answer.of(Report.of(tuner.tune()).title("Tuning on " + log.file.getFileName()));
    }
}
