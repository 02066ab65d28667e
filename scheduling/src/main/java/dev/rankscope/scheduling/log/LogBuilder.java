package dev.rankscope.scheduling.log;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.rankscope.core.InputException;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.engine.Workload;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Collects what the readers of all formats find. */
final class LogBuilder {
    private static final int MAX_JOBS = 50_000_000;
    private static final int LISTED_LINES = 10;
    private static final String MALFORMED = "malformed";

    final Path file;
    final List<String> warnings = new ArrayList<>();
    OptionalInt capacity = OptionalInt.empty();
    long steps;
    Set<String> unmodelled = Set.of();
    boolean gpus;

    private final ZoneId zone;
    private final List<Job> unfinished = new ArrayList<>();

    private final List<Job> jobs = new ArrayList<>();
    private final Multiset<String> skipped = TreeMultiset.create();
    private final Map<String, String> names = new HashMap<>();
    private String firstFault = "";

    /** A row that cannot be read. The message says what is wrong with it. */
    static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Malformed(String value, String fault) {
            super("'" + Ascii.truncate(value, 40, "...") + "' " + fault, null, false, false);
        }
    }

    LogBuilder(Path file, LogHints hints) {
        zone = hints.zone();
        gpus = hints.gpus();
        this.file = file;
    }

    /** Returns a time if it is within bounds. */
    static long checked(long seconds) {
        if (seconds > Workload.LARGEST_TIME) {
            throw new Malformed(Long.toString(seconds), "is too large for a time in seconds");
        }
        return Math.max(-1, seconds);
    }

    /** Takes 0 for no limit and -1 for an unknown start, as logs do. */
    static Job job(String id, String user, long submit, long runTime, int size, long limit, long start, String qos) {
        return Job.of(id, submit, runTime, size)
                .withUser(user)
                .withLimit(limit)
                .withRecordedStart(start)
                .withQos(qos);
    }

    /** Returns one copy of each user's name. */
    String shared(String name) {
        return names.computeIfAbsent(name, first -> first);
    }

    void add(Job job) {
        if (jobs.size() == MAX_JOBS) {
            throw new InputException(file + " has more than " + MAX_JOBS + " jobs. Split it by date.");
        }
        jobs.add(job);
    }

    /** Takes the jobs of a row that is running, pending or was cancelled before it started. A flat pool skips them. */
    void unfinished(List<Job> tasks) {
        skipped.add(ParsedLog.UNFINISHED);
        unfinished.addAll(tasks);
    }

    /** Adds to the run time of the latest job. */
    void extendLatest(long seconds) {
        Job latest = jobs.get(jobs.size() - 1);
        jobs.set(jobs.size() - 1, latest.withWork(checked(latest.runTime() + Math.max(0, seconds)), latest.size()));
    }

    /** A requeued job can become eligible again after its start, which then says nothing of this run. */
    static long queuedFrom(long submit, long eligible, long start) {
        return submit >= 0 && eligible > submit && (start < 0 || eligible <= start) ? eligible : submit;
    }

    void malformed(long line, Malformed fault) {
        String message = " line " + line + ": " + fault.getMessage() + ".";
        if (skipped.add(MALFORMED, 1) < LISTED_LINES) {
            warnings.add(file.getFileName() + message + " The row is skipped.");
            firstFault = firstFault.isEmpty() ? file + message : firstFault;
        }
    }

    ParsedLog build() {
        if (skipped.count(MALFORMED) > jobs.size()) {
            throw new InputException(firstFault + " Most rows are malformed, so check the delimiter and the columns.");
        }
        if (steps > 0 && jobs.isEmpty() && skipped.isEmpty()) {
            throw new InputException(
                    file
                            + " has only job steps, whose ids hold a dot. Export the jobs with sacct -X, and keep their ids whole.");
        }
        return new ParsedLog(
                Optional.of(file),
                ImmutableList.copyOf(jobs),
                ImmutableList.copyOf(unfinished),
                gpus,
                zone,
                capacity,
                ImmutableMultiset.copyOf(skipped),
                ImmutableList.copyOf(warnings),
                ImmutableSet.copyOf(unmodelled));
    }
}
