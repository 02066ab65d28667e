package dev.rankscope.scheduling.slurm;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.primitives.Ints;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Request;
import dev.rankscope.scheduling.Resources;
import dev.rankscope.scheduling.engine.Demand;
import dev.rankscope.scheduling.engine.Node;
import dev.rankscope.scheduling.log.ParsedLog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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

    public final ImmutableMultiset<String> skipped;
    public final ImmutableList<String> warnings;

    public SlurmWorkload(ParsedLog log, Predicate<Job> chosen, SlurmConfig config) {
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
        Fitter fitter = new Fitter(config, log.gpus());
        for (int i = 0; i < log.rows().size() + log.unfinished().size(); i++) {
            boolean finished = i < log.rows().size();
            Job row = finished
                    ? log.rows().get(i)
                    : log.unfinished().get(i - log.rows().size());
            boolean pending = !finished && row.recordedStart().isEmpty();
            if (!chosen.test(row) || (pending && started.contains(row.id()))) {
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
        exported = log.unfinished().stream()
                .filter(job -> job.recordedStart().isPresent() && job.runTime() > 0)
                .mapToLong(job -> job.recordedStart().getAsLong() + job.runTime())
                .max()
                .stream()
                .filter(time ->
                        log.rows().stream().allMatch(job -> job.recordedStart().orElse(0) <= time))
                .findFirst();
        neverStarted = ImmutableSet.copyOf(waiting);
        skipped = ImmutableMultiset.copyOf(reasons);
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
        if (!log.unmodelled().isEmpty()) {
            said.add("The replay does not model the jobs' " + String.join(" or ", log.unmodelled()) + ".");
        }
        warnings = said.build();
    }

    private SlurmWorkload(SlurmWorkload whole, int count) {
        jobs = whole.jobs.subList(0, count);
        neverStarted = whole.neverStarted;
        exported = OptionalLong.empty();
        skipped = whole.skipped;
        warnings = whole.warnings;
    }

    /** Returns so many of the earliest jobs. */
    public SlurmWorkload first(int count) {
        return new SlurmWorkload(this, count);
    }

    /** Works out what a job takes of each node. */
    private static final class Fitter {
        private final SlurmConfig config;
        private final boolean sizeIsGpus;
        private final boolean countsGpus;
        private final Map<List<Object>, Optional<Request>> known = new HashMap<>();

        Fitter(SlurmConfig config, boolean sizeIsGpus) {
            this.config = config;
            this.sizeIsGpus = sizeIsGpus;
            countsGpus = config.hasGpus();
        }

        /** A job that had not ended is taken to run for half of what its limit still allowed. */
        Optional<Job> fit(Job job, boolean finished) {
            int position = config.partitionOf(job);
            SlurmConfig.Partition partition = config.partitions.get(position);
            long limit = job.limit()
                    .orElseGet(
                            () -> partition.values().seconds(partition.values().seconds(0, "maxtime"), "defaulttime"));
            long soFar = Math.max(0, job.runTime());
            long run = Math.max(1, finished ? soFar : soFar + Math.max(0, limit - soFar) / 2);
            Request stated = job.request()
                    .orElseGet(() -> Request.of(new Resources(
                            1, sizeIsGpus ? 1 : Math.max(0, job.size()), sizeIsGpus ? Math.max(0, job.size()) : 0, 0)));
            return known.computeIfAbsent(
                            List.of(position, stated.requested(), stated.allocated(), stated.exclusive()),
                            unseen -> settle(stated, position))
                    .map(request -> {
                        Resources held = request.allocated().orElseThrow();
                        return job.withLimit(limit)
                                .withWork(run, Ints.saturatedCast(countsGpus ? held.gpus() : held.cpus()))
                                .withRequest(new Request(
                                        request.requested(),
                                        request.allocated(),
                                        request.exclusive(),
                                        stated.nodeList()));
                    });
        }

        /** More than was asked for is whole nodes if it fills them, and otherwise only rounding up to whole cores. */
        private Optional<Request> settle(Request stated, int position) {
            SlurmConfig.Partition partition = config.partitions.get(position);
            List<Node> nodes =
                    partition.members().stream().mapToObj(config.nodes::get).toList();
            Resources asked = stated.requested();
            Resources held = stated.allocated().orElse(asked);
            boolean exclusive = stated.exclusive()
                    || (held.cpus() > asked.cpus()
                            && nodes.stream().anyMatch(node -> node.cpus() * held.nodes() <= held.cpus()));
            // A job that never started may have asked for tasks, which Slurm spreads over as many nodes as they need.
            for (int count = held.nodes();
                    count <= (stated.allocated().isPresent() ? Math.min(held.nodes(), nodes.size()) : nodes.size());
                    count++) {
                Request request = new Request(
                        new Resources(count, asked.cpus(), asked.gpus(), asked.megabytes()),
                        Optional.of(new Resources(count, held.cpus(), held.gpus(), held.megabytes())),
                        exclusive,
                        Optional.empty());
                if (nodes.stream()
                                .filter(demand(request, config, position)::fits)
                                .count()
                        >= count) {
                    return Optional.of(request);
                }
            }
            return Optional.empty();
        }
    }

    /** Totals that do not divide evenly are rounded down, so that a job never needs more of a node than it had. */
    static Demand demand(Request request, SlurmConfig config, int partition) {
        Resources total =
                request.exclusive() ? request.requested() : request.allocated().orElseThrow();
        boolean memory = config.countsMemory && config.nodes.get(0).megabytes() > 1;
        return new Demand(
                partition,
                Math.max(1, total.cpus() / total.nodes()),
                total.gpus() / total.nodes(),
                memory ? total.megabytes() / total.nodes() : 0,
                request.exclusive() || config.givesWholeNodes(config.partitions.get(partition)));
    }
}
