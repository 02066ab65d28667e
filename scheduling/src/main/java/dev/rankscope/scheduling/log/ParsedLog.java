package dev.rankscope.scheduling.log;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSet;
import dev.rankscope.scheduling.Job;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a reader found in a log.
 *
 * @param rows the jobs in file order, with -1 where a row lacks its submit time, run time or size
 * @param unfinished the jobs that were running or pending at the export, or were cancelled while pending; the run time is that so far
 * @param unmodelled the columns, such as constraints, that bear on placement and are not read
 * @param gpus whether sizes are GPUs
 * @param skipped the reasons for the rows that gave no job
 */
public record ParsedLog(
        Optional<Path> file,
        ImmutableList<Job> rows,
        ImmutableList<Job> unfinished,
        boolean gpus,
        ZoneId zone,
        OptionalInt capacity,
        ImmutableMultiset<String> skipped,
        ImmutableList<String> warnings,
        ImmutableSet<String> unmodelled) {
    /** The reason for skipping an unfinished job. */
    public static final String UNFINISHED = "not started or not finished";

    public String unit() {
        return gpus ? "GPUs" : "processors";
    }

    public String name() {
        return file.map(Path::toString).orElse("The log");
    }
}
