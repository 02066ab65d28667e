package dev.rankscope.scheduling.view;

import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.Result;
import dev.rankscope.scheduling.engine.Workload;
import java.nio.file.Path;
import java.util.List;

/** What every result of a replay says about its log and its terms. */
public final class ScheduleTerms {
    private static final ImmutableMap<String, String> TERMS = ImmutableMap.<String, String>builder()
            .put(
                    "EASY",
                    "Jobs start in queue order. A later job may start sooner (backfill) if, by its time limit, it does not delay the first one that waits.")
            .put("fcfs", "First come, first served: no job starts before an earlier one.")
            .put(
                    "conservative",
                    "Backfilling in which a later job may start sooner only if it delays no waiting job at all.")
            .put("easy-sjf", "EASY with the shortest job first.")
            .put("easy-sjbf", "EASY in arrival order, trying the shortest jobs first for backfilling.")
            .put("easy-saf", "EASY with the smallest job first, by time limit times size.")
            .put(
                    "easy-saf-guard",
                    "EASY with the smallest job first, except that jobs which have waited 200,000 s go before all.")
            .put("easy-wfp3", "EASY that favours large jobs which have waited long for their length.")
            .put("easy-f1", "EASY that favours early, small and short jobs, by a formula fitted to job logs.")
            .put("easy-multifactor", "EASY in the order of a Slurm-like priority from age, fair share and size.")
            .put("easy-seven-ones", "EASY in the order of seven equally weighted factors of the job and its user.")
            .put(
                    "seven-ones",
                    "No backfilling, in the order of seven equally weighted factors of the job and its user.")
            .put(
                    "seven-mixed",
                    "No backfilling, in the order of seven unequally weighted factors of the job and its user.")
            .put(
                    "bounded slowdown",
                    "A job's wait plus run time, divided by its run time, counting a run as at least 10 s. It is 1 for a job that starts at once.")
            .put("flat pool", "A model of the cluster as identical processors, without nodes, partitions or limits.")
            .put(
                    "unseen half",
                    "The second half of the log, which the search was not shown. Tables call it test, and the first half train.")
            .put("utilisation", "The share of the machine that is in use.")
            .put("fewSubmissions", "A factor that favours users who have submitted few jobs.")
            .put(
                    "timeUsed",
                    "A factor that favours users whose jobs have run long. A negative weight makes it a fair share.")
            .put("earlySubmit", "A factor that favours jobs which were submitted early.")
            .put("overtaken", "A factor that favours jobs which many later ones have passed.")
            .put("shortEstimate", "A factor that favours jobs with a short time limit.")
            .put("smallArea", "A factor that favours jobs whose time limit times size is small.")
            .put("QOS", "A Slurm quality of service: a named set of limits with a priority.")
            .buildOrThrow();

    private ScheduleTerms() {}

    /** Starts a result about a log, whose files come first among the {@code inputs}. */
    public static Result.Builder result(String summary, List<Path> inputs, Workload work, String unit) {
        Result.Builder result = Result.builder(summary).inputs(inputs).terms(TERMS);
        inputs.stream().limit(1).forEach(log -> result.fact("Source", log.toString()));
        return result.fact("Jobs in the replay", Integer.toString(work.count()))
                .fact("Capacity", work.capacity + " " + unit);
    }
}
