package dev.rankscope.scheduling.log;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import dev.rankscope.scheduling.Job;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a reader found in a log.
 *
 * @param rows the jobs in file order, with -1 where a row lacks its submit time, run time or size
 * @param skipped the reasons for the rows that gave no job
 */
public record ParsedLog(
        Optional<Path> file,
        ImmutableList<Job> rows,
        OptionalInt capacity,
        ImmutableMultiset<String> skipped,
        ImmutableList<String> warnings) {
    public String name() {
        return file.map(Path::toString).orElse("The log");
    }
}
