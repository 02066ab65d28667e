package dev.rankscope.scheduling.slurm;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Ascii;
import com.google.common.primitives.ImmutableIntArray;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.QueueOrder;
import dev.rankscope.scheduling.Request;
import dev.rankscope.scheduling.Resources;
import dev.rankscope.scheduling.engine.Demand;
import dev.rankscope.scheduling.engine.NodeLayout;
import dev.rankscope.scheduling.engine.Nodes;
import dev.rankscope.scheduling.engine.Simulator;
import dev.rankscope.scheduling.engine.Workload;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The jobs of a log under one configuration, as columns. Replays on several threads share it, and none changes it. */
public final class SlurmModel {
    public final SlurmConfig config;
    public final Workload work;
    public final NodeLayout layout;
    public final String unit;

    /** The jobs that the configuration lets never start. */
    public final BitSet barred = new BitSet();

    final AccountTree tree;
    final Priorities priorities;
    final List<Limits.Counter> counters;
    final int[][] countersOf;
    final long[][] amounts;
    final int[] association;
    final double[] fixedPriority;
    final double[] billing;

    /** Each job's array, or -1. */
    final int[] array;

    /** When a job that never started was cancelled. */
    final long[] cancelled;

    /** The jobs that are past a limit all by themselves. */
    private final BitSet breaksLimits = new BitSet();

    /** What the jobs of one user that ask for the same have in common. */
    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Shared(
            int demand,
            int count,
            long[] amounts,
            int[] counters,
            double fixedPriority,
            double billing,
            boolean breaksLimits) {}

    /** {@code recorded} is the model of the present configuration, if this is another. A limit that a job broke there bars it in neither. */
    public SlurmModel(SlurmWorkload log, SlurmConfig config, Optional<SlurmModel> recorded) {
        this.config = config;
        work = new Workload(log.jobs, config.capacity(log.countsGpus));
        unit = SlurmConfig.unit(log.countsGpus);
        tree = new AccountTree(config.settings);
        priorities = new Priorities(config);
        Limits limits = new Limits(config, tree);
        int count = work.count();
        countersOf = new int[count][];
        amounts = new long[count][];
        association = new int[count];
        fixedPriority = new double[count];
        billing = new double[count];
        array = new int[count];
        cancelled = new long[count];
        int[] demandOf = new int[count];
        int[] countOf = new int[count];
        Ids<Demand> demands = new Ids<>();
        Ids<String> arrays = new Ids<>();
        Map<List<Object>, Shared> alike = new HashMap<>();
        for (int i = 0; i < count; i++) {
            Job job = work.jobs.get(i);
            Request request = job.request().orElseThrow();
            int who = tree.of(new Settings.Association(
                    Ascii.toLowerCase(job.account().orElse("root")),
                    Ascii.toLowerCase(job.user().orElse("?"))));
            Shared shared = alike.computeIfAbsent(
                    List.of(
                            who,
                            job.partition(),
                            job.qos(),
                            job.limit(),
                            request.requested(),
                            request.allocated(),
                            request.exclusive()),
                    unseen -> describe(job, who, limits, demands));
            breaksLimits.set(i, shared.breaksLimits);
            barred.set(
                    i,
                    shared.count == 0
                            || (shared.breaksLimits
                                    && recorded.isPresent()
                                    && !recorded.get().breaksLimits.get(i)));
            association[i] = who;
            demandOf[i] = shared.demand;
            countOf[i] = barred.get(i) ? 0 : shared.count;
            amounts[i] = shared.amounts;
            countersOf[i] = shared.counters;
            fixedPriority[i] = shared.fixedPriority;
            billing[i] = shared.billing;
            array[i] = job.id().contains("_")
                    ? arrays.of(job.id().substring(0, job.id().indexOf('_')))
                    : -1;
            cancelled[i] = job.recordedEnd().isPresent() && log.neverStarted.contains(job)
                    ? job.recordedEnd().getAsLong() - work.origin
                    : Long.MAX_VALUE;
        }
        counters = limits.counters.toList();
        layout = new NodeLayout(
                config.nodes,
                config.partitions.stream().map(SlurmConfig.Partition::members).collect(toImmutableList()),
                demands.toList(),
                ImmutableIntArray.copyOf(demandOf),
                ImmutableIntArray.copyOf(countOf));
    }

    private Shared describe(Job job, int who, Limits limits, Ids<Demand> demands) {
        int position = config.partitionOf(job);
        Request request = job.request().orElseThrow();
        Demand demand = Fitter.demand(request, config, Math.max(0, position));
        if (position < 0) {
            return new Shared(demands.of(demand), 0, new long[0], new int[0], 0, 0, false);
        }
        SlurmConfig.Partition partition = config.partitions.get(position);
        Resources held = request.allocated().orElseThrow();
        long billed =
                ResourceWeights.of(partition.values(), "tresbillingweights").billing(held);
        long[] taken = {held.cpus(), held.gpus(), held.megabytes(), held.nodes(), billed, 1};
        int[] all = limits.of(job, partition, who);
        int[] possible = Arrays.stream(all)
                .filter(id -> taken[limits.counters.get(id).resource()]
                        <= limits.counters.get(id).most())
                .toArray();
        List<Values> accounting = config.enforcesLimits()
                ? List.of(config.qos(partition.values().text("qos")), config.qosOf(job), tree.values(who))
                : List.of();
        long limit = job.limit().orElse(0);
        boolean breaks = possible.length < all.length
                || limit > partition.values().seconds(Long.MAX_VALUE, "maxtime")
                || held.nodes() > partition.values().number(Long.MAX_VALUE, "maxnodes")
                || accounting.stream()
                        .filter(values -> values.get("maxwall").isPresent())
                        .limit(1)
                        .anyMatch(values -> limit > values.seconds(0, "maxwall"))
                || IntStream.range(0, Limits.JOBS)
                        .anyMatch(resource -> accounting.stream()
                                .mapToLong(values -> Limits.amount(values, "maxtres", resource))
                                .filter(most -> most >= 0)
                                .limit(1)
                                .anyMatch(most -> taken[resource] > most));
        double usageFactor = config.qosOf(job)
                .get("usagefactor")
                .map(factor -> factor.as(text -> {
                    checkArgument(text.matches("\\d{1,9}(?:[.,]\\d++)?"), "is no number");
                    return Double.parseDouble(text.replace(',', '.'));
                }))
                .orElse(1.0);
        boolean fits = partition.members().stream()
                        .mapToObj(config.nodes::get)
                        .filter(demand::fits)
                        .count()
                >= held.nodes();
        return new Shared(
                demands.of(demand),
                fits ? held.nodes() : 0,
                taken,
                possible,
                priorities.fixedPart(job, request.requested(), tree.values(who)),
                billed * usageFactor,
                breaks);
    }

    /** When and where each job started in one replay. */
    @SuppressWarnings("ArrayRecordComponent") // A column, which is never compared.
    public record Played(long[] start, Nodes nodes) {}

    /** Replays under Slurm's schedulers, whose timers the seed shifts. The watch may follow one job. */
    public Played replay(long seed, Optional<WaitWatch> watch) {
        Nodes nodes = new Nodes(work, layout);
        return new Played(
                Simulator.run(
                        work,
                        new Policy("slurm", QueueOrder.ARRIVAL, new SlurmScheduler(this, nodes, seed, watch)),
                        nodes),
                nodes);
    }

    /** Replays under another policy on the same nodes, without Slurm's limits. */
    public Played replay(Policy policy) {
        Nodes nodes = new Nodes(work, layout);
        return new Played(Simulator.run(work, policy, nodes), nodes);
    }
}
