package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The jobs of an accounting log, in file order. Immutable. */
public final class JobLog {
    private final Optional<Path> file;
    private final ImmutableList<Job> jobs;
    private final OptionalInt capacity;
    private final ImmutableMultiset<String> skipped;
    private final ImmutableList<String> warnings;

    JobLog(Optional<Path> file, List<Job> jobs, OptionalInt capacity, Multiset<String> skipped, List<String> warnings) {
        this.file = file;
        this.jobs = ImmutableList.copyOf(jobs);
        this.capacity = capacity;
        this.skipped = ImmutableMultiset.copyOf(skipped);
        this.warnings = ImmutableList.copyOf(warnings);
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
        return new LogReader(false, ImmutableMap.of(), ImmutableList.of(), "", Optional.empty());
    }

    /** Returns a log of jobs made in code. */
    public static JobLog of(List<Job> jobs) {
        return new JobLog(Optional.empty(), jobs, OptionalInt.empty(), ImmutableMultiset.of(), List.of());
    }

    /** Returns the jobs that could be read, including those that a replay will skip. */
    public ImmutableList<Job> jobs() {
        return jobs;
    }

    /** Returns the machine's size, if the log states it. */
    public OptionalInt capacity() {
        return capacity;
    }

    /** Returns the reasons for the rows that gave no job, each as often as it occurred. */
    public ImmutableMultiset<String> skipped() {
        return skipped;
    }

    /** Returns the malformed rows with their lines, and what had to be assumed. */
    public ImmutableList<String> warnings() {
        return warnings;
    }

    String name() {
        return file.map(Path::toString).orElse("The log");
    }

    List<Path> files() {
        return file.stream().toList();
    }

    @Override
    public String toString() {
        return Text.count(jobs.size(), "job") + " in " + Text.line(name());
    }
}
