package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import com.google.common.collect.TreeMultiset;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Progress;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Threading;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.engine.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Replays a job log on one pool of identical processors or GPUs, or {@link #on} a Slurm cluster. Immutable: each option returns a new query.
 *
 * <pre>{@code
 * Replay.of(JobLog.open("jobs.swf")).capacity(128).compare(Policy.fcfs(), Policy.easy())
 * }</pre>
 */
public final class Replay {
    private final JobLog log;
    private final ImmutableList<Integer> capacities;
    private final JobFilter filter;
    private final long ganttUntil;
    private final Threading threading;

    /** The jobs that can be replayed, and why the others cannot. */
    record Prepared(
            Workload work,
            ImmutableMultiset<String> skipped,
            List<String> warnings,
            List<Path> inputs,
            String unit,
            List<Job> unfinished) {}

    private Replay(
            JobLog log, ImmutableList<Integer> capacities, JobFilter filter, long ganttUntil, Threading threading) {
        this.log = log;
        this.capacities = capacities;
        this.filter = filter;
        this.ganttUntil = ganttUntil;
        this.threading = threading;
    }

    /** Starts a replay of a log, on the capacity that its header states, if any. */
    public static Replay of(JobLog log) {
        return new Replay(
                log,
                log.capacity().stream().boxed().collect(toImmutableList()),
                JobFilter.ALL,
                Long.MAX_VALUE,
                Threading.DEFAULT);
    }

    /** Sets the number of processors or GPUs. */
    public Replay capacity(int count) {
        checkArgument(count > 0, "capacity must be positive: %s", count);
        return new Replay(log, ImmutableList.of(count), filter, ganttUntil, threading);
    }

    /** Sets the present capacity, and others on which {@link #compare} replays each policy too, under names such as {@code easy on 256}. */
    public Replay capacities(int present, int... others) {
        ImmutableList<Integer> all = ImmutableSet.<Integer>builder()
                .add(present)
                .addAll(Ints.asList(others))
                .build()
                .asList();
        checkArgument(Collections.min(all) > 0, "capacities must be positive: %s", all);
        return new Replay(log, all, filter, ganttUntil, threading);
    }

    /** Replays on a Slurm cluster in place of a flat pool. All jobs then compete, and the filters choose which are reported. */
    public SlurmReplay on(SlurmCluster cluster) {
        return new SlurmReplay(
                new SlurmReplay.Source(log, filter, ganttUntil, threading), cluster, OptionalInt.empty());
    }

    /** Keeps the jobs of these partitions. */
    public Replay partitions(String... names) {
        return keeping(new JobFilter(
                filter.submitted(),
                JobFilter.names("partition", log.parsed.rows(), Job::partition, names),
                filter.accounts(),
                filter.qos()));
    }

    /** Keeps the jobs of these accounts. */
    public Replay accounts(String... names) {
        return keeping(new JobFilter(
                filter.submitted(),
                filter.partitions(),
                JobFilter.names("account", log.parsed.rows(), Job::account, names),
                filter.qos()));
    }

    /** Keeps the jobs of these qualities of service. */
    public Replay qos(String... names) {
        return keeping(new JobFilter(
                filter.submitted(),
                filter.partitions(),
                filter.accounts(),
                JobFilter.names("QOS", log.parsed.rows(), Job::qos, names)));
    }

    private Replay keeping(JobFilter chosen) {
        return new Replay(log, capacities, chosen, ganttUntil, threading);
    }

    /** Keeps the jobs submitted on these days, both included: by the log's local time, or UTC where it has epoch seconds. */
    public Replay between(LocalDate first, LocalDate last) {
        checkArgument(!last.isBefore(first), "%s is before %s", last, first);
        long from = first.atStartOfDay(log.parsed.zone()).toEpochSecond();
        long to = last.atTime(LocalTime.MAX).atZone(log.parsed.zone()).toEpochSecond();
        return keeping(new JobFilter(Range.closed(from, to), filter.partitions(), filter.accounts(), filter.qos()));
    }

    /** Cuts the Gantt charts at this time after the first submission. */
    public Replay ganttUntil(Duration moment) {
        checkArgument(!moment.isNegative(), "moment must not be negative: %s", moment);
        return new Replay(log, capacities, filter, moment.toSeconds(), threading);
    }

    /** Borrows helper threads from an executor. The calling thread works too. */
    public Replay executor(Executor executor) {
        return new Replay(log, capacities, filter, ganttUntil, threading.on(executor));
    }

    /** Uses at most so many threads, the caller's included. The default is one for each processor. */
    public Replay parallelism(int threads) {
        return new Replay(log, capacities, filter, ganttUntil, threading.limitedTo(threads));
    }

    /** Reports how far a comparison or a search has come. */
    public Replay progress(Progress listener) {
        return new Replay(log, capacities, filter, ganttUntil, threading.reportingTo(listener));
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
            List<Workload> machines = capacities.stream()
                    .map(size ->
                            size == prepared.work.capacity ? prepared.work : new Workload(prepared.work.jobs, size))
                    .toList();
            return Schedules.of(
                    prepared,
                    workers.map("Replaying", policies.length * machines.size(), i -> {
                        Policy policy = policies[i % policies.length];
                        Workload work = machines.get(i / policies.length);
                        return Schedule.simulate(
                                work,
                                i < policies.length
                                        ? policy
                                        : new Policy(
                                                policy.name() + " on " + work.capacity, policy.order(), policy.rule()));
                    }),
                    ganttUntil);
        }
    }

    /** Starts a search for priority weights on this log. */
    public Tuner tuner() {
        return new Tuner(this::prepare, threading);
    }

    private Prepared prepare() {
        int processors = capacities.stream()
                .findFirst()
                .orElseThrow(() -> new InputException(log.parsed.name()
                        + " does not state the machine's size. Give it with Replay.capacity; the largest job needs "
                        + log.parsed.rows().stream().mapToInt(Job::size).max().orElse(0) + "."));
        Multiset<String> skipped = TreeMultiset.create(log.parsed.skipped());
        List<Job> jobs = new ArrayList<>(log.parsed.rows().size());
        boolean all = filter.equals(JobFilter.ALL);
        Predicate<Job> chosen = job -> all || (filter.isOnTime(job) && filter.hasLabels(job));

        for (Job job : log.parsed.rows()) {
            if (chosen.test(job)) {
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
        List<String> warnings = warnings(log, jobs.isEmpty(), all, skipped);
        int largest = jobs.stream().mapToInt(Job::size).max().orElseThrow();
        if (largest > Collections.min(capacities)) {
            throw new InputException("The largest job needs " + largest + " " + log.parsed.unit()
                    + ", so a capacity of " + Collections.min(capacities)
                    + " cannot replay the same jobs. Replay that capacity alone.");
        }
        return new Prepared(
                new Workload(jobs, processors),
                ImmutableMultiset.copyOf(skipped),
                warnings,
                log.parsed.file().stream().toList(),
                log.parsed.unit(),
                log.parsed.unfinished().stream().filter(chosen).toList());
    }

    /** Returns the log's warnings with one about the skipped jobs, and refuses a log of which none is left. */
    static List<String> warnings(JobLog log, boolean noneLeft, boolean unfiltered, Multiset<String> skipped) {
        String reasons = skipped.entrySet().stream()
                .map(entry -> entry.getElement() + ": " + entry.getCount())
                .collect(Collectors.joining(", "));
        if (noneLeft) {
            throw new InputException(log.parsed.name() + " has no job that can be replayed"
                    + (unfiltered ? "" : " on those days and under those filters")
                    + (reasons.isEmpty() ? "" : " (" + reasons + ")")
                    + ". Check its columns, the capacity and the dates.");
        }
        List<String> warnings = new ArrayList<>(log.warnings());
        if (!skipped.isEmpty()) {
            warnings.add("Skipped " + Text.count(skipped.size(), "job") + " (" + reasons + ").");
        }
        return warnings;
    }

    @Override
    public String toString() {
        return "A replay of " + log
                + (!capacities.isEmpty()
                        ? " on a capacity of " + capacities.get(0) + " " + log.parsed.unit()
                        : ", whose capacity is still to be given")
                + ". Call compare(policies), run(policy) or tuner().";
    }
}
