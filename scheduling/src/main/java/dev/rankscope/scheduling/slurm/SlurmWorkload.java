package dev.rankscope.scheduling.slurm;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Request;
import dev.rankscope.scheduling.log.ParsedLog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A log's jobs as a cluster with nodes sees them. Immutable. */
public final class SlurmWorkload {
    /** In the order of arrival. Each has a request and a run time, and its size is in the cluster's unit. */
    public final ImmutableList<Job> jobs;

    /** The jobs that never started in the log. They wait and reserve as they did. */
    public final ImmutableSet<Job> neverStarted;

    /** When the log was exported, if jobs were running then. What came later is unknown. */
    public final OptionalLong exported;

    /** Whether sizes count GPUs. They count CPUs where no job has a GPU. */
    final boolean countsGpus;

    public final ImmutableMultiset<String> skipped;
    public final ImmutableList<String> warnings;

    public SlurmWorkload(ParsedLog log, SlurmConfig config) {
        Multiset<String> reasons = TreeMultiset.create(log.skipped());
        reasons.setCount(ParsedLog.UNFINISHED, 0);
        List<Job> all = new ArrayList<>();
        Set<Job> waiting = new HashSet<>();
        // A row of pending array tasks can still name one that has a row of its own.
        Set<String> started = Stream.concat(
                        log.rows().stream(),
                        log.unfinished().stream()
                                .filter(job -> job.recordedStart().isPresent()))
                .map(Job::id)
                .collect(toImmutableSet());
        countsGpus = config.hasGpus()
                && Stream.concat(log.rows().stream(), log.unfinished().stream())
                        .anyMatch(job -> job.request()
                                .map(request -> request.allocated()
                                                .orElse(request.requested())
                                                .gpus()
                                        > 0)
                                .orElse(log.gpus()));
        Fitter fitter = new Fitter(config, log.gpus(), countsGpus);
        for (int i = 0; i < log.rows().size() + log.unfinished().size(); i++) {
            boolean finished = i < log.rows().size();
            Job row = finished
                    ? log.rows().get(i)
                    : log.unfinished().get(i - log.rows().size());
            boolean pending = !finished && row.recordedStart().isEmpty();
            if (pending && started.contains(row.id())) {
                continue;
            }
            Optional<Job> job = Optional.empty();
            String reason = row.submit() < 0
                    ? "no submit time"
                    : finished && row.runTime() <= 0
                            ? "no run time"
                            : config.partitionOf(row) < 0 ? "in a partition that the cluster lacks" : "";
            if (reason.isEmpty()) {
                job = fitter.fit(row, finished);
            }
            job.ifPresentOrElse(
                    all::add, () -> reasons.add(reason.isEmpty() ? "fits no nodes of its partition" : reason));
            job.filter(any -> pending).ifPresent(waiting::add);
        }
        all.sort(Comparator.comparingLong(Job::submit));
        jobs = ImmutableList.copyOf(all);
        exported = exportedAt(log);
        neverStarted = ImmutableSet.copyOf(waiting);
        skipped = ImmutableMultiset.copyOf(reasons);
        warnings = warnings(log, config);
    }

    /** A running job's elapsed time tells the moment. Without that column, the log's latest event comes nearest. */
    private static OptionalLong exportedAt(ParsedLog log) {
        List<Job> running = log.unfinished().stream()
                .filter(job -> job.recordedStart().isPresent())
                .toList();
        boolean elapsed = running.stream().anyMatch(job -> job.runTime() > 0);
        return Stream.concat(running.stream(), elapsed || running.isEmpty() ? Stream.empty() : log.rows().stream())
                .mapToLong(job -> job.recordedStart().orElse(job.submit()) + Math.max(0, job.runTime()))
                .max()
                .stream()
                .filter(time ->
                        log.rows().stream().allMatch(job -> job.recordedStart().orElse(0) <= time))
                .findFirst();
    }

    private ImmutableList<String> warnings(ParsedLog log, SlurmConfig config) {
        Map<String, Predicate<Job>> lacks = ImmutableMap.of(
                "ReqTRES",
                job -> job.request().isEmpty(),
                "Partition",
                job -> job.partition().isEmpty() && config.partitions.size() > 1,
                "Account",
                job -> job.account().isEmpty() && config.weight("Fairshare") > 0,
                "QOS",
                job -> job.qos().isEmpty() && config.settings.qos().size() > 1,
                "Timelimit",
                job -> job.limit().isEmpty());
        Set<String> columns = Maps.filterValues(
                        lacks, lacking -> log.rows().stream().allMatch(lacking))
                .keySet();
        ImmutableList.Builder<String> said = ImmutableList.builder();
        if (!columns.isEmpty()) {
            said.add("The log gives no " + String.join(", ", columns)
                    + ", so the replay has to guess. Export it again with sacct -P and those columns.");
        }
        List<String> unmodelled = new ArrayList<>(log.unmodelled());
        if (jobs.stream().anyMatch(job -> job.partition().orElse("").contains(","))) {
            unmodelled.add("choice of several partitions");
        }
        if (jobs.stream()
                .flatMap(job -> job.request().stream())
                .map(Request::requested)
                .anyMatch(asked -> asked.gpus() % asked.nodes() != 0)) {
            unmodelled.add("uneven spread of GPUs over nodes");
        }
        if (!unmodelled.isEmpty()) {
            said.add("The replay does not model the jobs' " + String.join(" or ", unmodelled) + ".");
        }
        List<String> unknown = jobs.stream()
                .flatMap(job -> job.qos().stream())
                .distinct()
                .filter(name -> config.qos(name).byKey().isEmpty())
                .toList();
        if (!unknown.isEmpty() && !config.settings.qos().isEmpty()) {
            said.add("The table of QOS lacks " + Text.some(unknown)
                    + ", whose jobs are replayed without its priority and limits.");
        }
        if (config.hasGpus() && !countsGpus) {
            said.add(
                    "No job in the log has a GPU, so sizes count CPUs. Slurm records GPUs only if AccountingStorageTRES has gres/gpu.");
        }
        return said.build();
    }

    private SlurmWorkload(SlurmWorkload whole, int count) {
        jobs = whole.jobs.subList(0, count);
        neverStarted = whole.neverStarted;
        exported = OptionalLong.empty();
        countsGpus = whole.countsGpus;
        skipped = whole.skipped;
        warnings = whole.warnings;
    }

    /** Returns so many of the earliest jobs. */
    public SlurmWorkload first(int count) {
        return new SlurmWorkload(this, count);
    }
}
