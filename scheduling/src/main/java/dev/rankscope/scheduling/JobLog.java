package dev.rankscope.scheduling;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSet;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.log.ParsedLog;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The jobs of an accounting log, in file order. Immutable. */
public final class JobLog {
    final ParsedLog parsed;

    JobLog(ParsedLog parsed) {
        this.parsed = parsed;
    }

    /**
     * Reads Standard Workload Format, Slurm's {@code sacct} output or CSV, plain or gzipped, told apart by content.
     *
     * @throws InputException if the file is none of these, or is ambiguous
     */
    public static JobLog open(Path file) {
        return reader().open(file);
    }

    /** Reads a log, as {@link #open(Path)} does. */
    public static JobLog open(String file) {
        return open(Path.of(file));
    }

    /** Starts a reader whose columns, delimiter, date order and resource can be set. */
    public static LogReader reader() {
        return new LogReader(false, ImmutableMap.of(), ImmutableList.of(), "", Optional.empty(), ZoneOffset.UTC);
    }

    /** Returns a log of jobs made in code. */
    public static JobLog of(List<Job> jobs) {
        return new JobLog(new ParsedLog(
                Optional.empty(),
                ImmutableList.copyOf(jobs),
                ImmutableList.of(),
                false,
                ZoneOffset.UTC,
                OptionalInt.empty(),
                ImmutableMultiset.of(),
                ImmutableList.of(),
                ImmutableSet.of()));
    }

    /** Returns the jobs that state their submit time, run time and size. A replay also skips those that took no time or nothing. */
    public ImmutableList<Job> jobs() {
        return parsed.rows().stream().filter(JobLog::isWhole).collect(toImmutableList());
    }

    private static boolean isWhole(Job job) {
        return job.submit() >= 0 && job.runTime() >= 0 && job.size() >= 0;
    }

    /** Returns the machine's size, if the log states it. */
    public OptionalInt capacity() {
        return parsed.capacity();
    }

    /** Returns the reasons for the rows that gave no job, each as often as it occurred. */
    public ImmutableMultiset<String> skipped() {
        return ImmutableMultiset.<String>builder()
                .addAll(parsed.skipped())
                .addCopies("incomplete", parsed.rows().size() - jobs().size())
                .build();
    }

    /** Returns the malformed rows with their lines, and what had to be assumed. */
    public ImmutableList<String> warnings() {
        return parsed.warnings();
    }

    @Override
    public String toString() {
        return Text.count(jobs().size(), "job") + " in " + Text.line(parsed.name());
    }
}
