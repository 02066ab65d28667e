package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import com.google.common.collect.TreeMultiset;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Threading;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.engine.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/**
 * Replays a job log on one pool of identical processors or GPUs. Immutable: each option returns a new query.
 *
 * <pre>{@code
 * Replay.of(JobLog.open("jobs.swf")).capacity(128).compare(Policy.fcfs(), Policy.easy())
 * }</pre>
 */
public final class Replay {
    private final JobLog log;
    private final OptionalInt capacity;
    private final Range<Long> submitted;
    private final long ganttUntil;
    private final Threading threading;

    /** The jobs that can be replayed, and why the others cannot. */
    record Prepared(Workload work, ImmutableMultiset<String> skipped, List<String> warnings, List<Path> inputs) {}

    private Replay(JobLog log, OptionalInt capacity, Range<Long> submitted, long ganttUntil, Threading threading) {
        this.log = log;
        this.capacity = capacity;
        this.submitted = submitted;
        this.ganttUntil = ganttUntil;
        this.threading = threading;
    }

    /** Starts a replay of a log, on the capacity that its header states, if any. */
    public static Replay of(JobLog log) {
        return new Replay(log, log.capacity(), Range.all(), Long.MAX_VALUE, Threading.DEFAULT);
    }

    /** Sets the number of processors or GPUs. */
    public Replay capacity(int count) {
        checkArgument(count > 0, "capacity must be positive: %s", count);
        return new Replay(log, OptionalInt.of(count), submitted, ganttUntil, threading);
    }

    /** Keeps the jobs submitted on these days, both included: by the log's local time, or UTC where it has epoch seconds. */
    public Replay between(LocalDate first, LocalDate last) {
        checkArgument(!last.isBefore(first), "%s is before %s", last, first);
        return new Replay(
                log,
                capacity,
                Range.closedOpen(first.toEpochDay() * 86_400, (last.toEpochDay() + 1) * 86_400),
                ganttUntil,
                threading);
    }

    /** Cuts the Gantt charts at this time after the first submission. */
    public Replay ganttUntil(Duration moment) {
        checkArgument(!moment.isNegative(), "moment must not be negative: %s", moment);
        return new Replay(log, capacity, submitted, moment.toSeconds(), threading);
    }

    /** Borrows helper threads from an executor. The calling thread works too. */
    public Replay executor(Executor executor) {
        return new Replay(log, capacity, submitted, ganttUntil, threading.on(executor));
    }

    /** Uses at most so many threads, the caller's included. The default is one for each processor. */
    public Replay parallelism(int threads) {
        return new Replay(log, capacity, submitted, ganttUntil, threading.limitedTo(threads));
    }

    /** Reports how far a comparison or a search has come. */
    public Replay progress(Progress listener) {
        return new Replay(log, capacity, submitted, ganttUntil, threading.reportingTo(listener));
    }

    /**
     * Replays one policy, without tables or charts.
     *
     * @throws InputException if the capacity is unknown or no job can be replayed
     */
    public Schedule run(Policy policy) {
        return Schedule.simulate(prepare().work, policy);
    }

    /**
     * Replays several policies in parallel, with what really happened beside them where the log says.
     *
     * @throws InputException if the capacity is unknown or no job can be replayed
     */
    public Schedules compare(Policy... policies) {
        checkArgument(
                policies.length > 0
                        && Arrays.stream(policies).map(Policy::name).distinct().count() == policies.length,
                "Give at least one policy, and each name once: %s",
                List.of(policies));
        Prepared prepared = prepare();
        try (Workers workers = threading.open()) {
            return Schedules.of(
                    prepared,
                    workers.map("Replaying", policies.length, i -> Schedule.simulate(prepared.work, policies[i])),
                    ganttUntil);
        }
    }

    /** Starts a search for priority weights on this log. */
    public Tuner tuner() {
        return new Tuner(this::prepare, threading);
    }

    private Prepared prepare() {
        int processors = capacity.orElseThrow(() -> new InputException(log.parsed.name()
                + " does not state the machine's size. Give it with Replay.capacity; the largest job needs "
                + log.parsed.rows().stream().mapToInt(Job::size).max().orElse(0) + "."));
        Multiset<String> skipped = TreeMultiset.create(log.parsed.skipped());
        List<Job> jobs = new ArrayList<>(log.parsed.rows().size());
        boolean all = submitted.equals(Range.all());
        for (Job job : log.parsed.rows()) {
            if (all || submitted.contains(job.submit())) {
                String reason = job.submit() < 0
                        ? "no submit time"
                        : job.runTime() <= 0
                                ? "no run time"
                                : job.size() <= 0
                                        ? "no size"
                                        : job.size() > processors ? "larger than the machine" : null;
                if (reason == null) {
                    jobs.add(job);
                } else {
                    skipped.add(reason);
                }
            }
        }
        String reasons = skipped.entrySet().stream()
                .map(entry -> entry.getElement() + ": " + entry.getCount())
                .collect(Collectors.joining(", "));
        if (jobs.isEmpty()) {
            throw new InputException(
                    log.parsed.name() + " has no job that can be replayed" + (all ? "" : " on those days")
                            + (reasons.isEmpty() ? "" : " (" + reasons + ")")
                            + ". Check its columns, the capacity and the dates.");
        }
        List<String> warnings = new ArrayList<>(log.warnings());
        if (!skipped.isEmpty()) {
            warnings.add("Skipped " + Text.count(skipped.size(), "job") + " (" + reasons + ").");
        }
        return new Prepared(
                new Workload(jobs, processors),
                ImmutableMultiset.copyOf(skipped),
                warnings,
                log.parsed.file().stream().toList());
    }

    @Override
    public String toString() {
        return "A replay of " + log
                + (capacity.isPresent()
                        ? " on a capacity of " + capacity.getAsInt()
                        : ", whose capacity is still to be given")
                + ". Call compare(policies), run(policy) or tuner().";
    }
}
