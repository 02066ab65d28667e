package dev.rankscope.scheduling.slurm;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.rankscope.scheduling.SchedulingPass;
import dev.rankscope.scheduling.StartRule;
import dev.rankscope.scheduling.engine.Dispatcher;
import dev.rankscope.scheduling.engine.NodeBackfill;
import dev.rankscope.scheduling.engine.Nodes;
import dev.rankscope.scheduling.engine.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;

/** Slurm's main scheduler and its backfill, as the start rule of one replay. Each runs on a timer of its own. */
final class SlurmScheduler implements StartRule, NodeBackfill.Rules {
    private final SlurmModel model;
    private final Workload work;
    private final Nodes nodes;
    private final Optional<WaitWatch> watch;
    private final SlurmQueue queue;
    private final Usage usage;
    private final long[] counted;
    private final SplittableRandom random;
    private final Timer priorities;
    private final Timer fullPass;
    private final Timer backfill;
    private final NodeBackfill.Plan plan;
    private final Map<String, Long> options = new HashMap<>();
    private final IntIntHashMap reservedOfArray = new IntIntHashMap();
    private int known;
    private long quickPass = Long.MAX_VALUE;
    private long lastQuickPass = Integer.MIN_VALUE;
    private long now;

    /** Whether anything has happened since the last backfill pass that could change its outcome. */
    private boolean changed;

    private final class Timer {
        private final long period;
        long next;

        Timer(long period) {
            this.period = Math.max(1, period);
            next = random.nextLong(this.period);
        }

        /** Moves on, and returns how long ago it last went off; -1 if it has not since it was last asked. */
        long fire() {
            if (now < next) {
                return -1;
            }
            long ago = (now - next) % period;
            next = now - ago + period;
            return ago;
        }
    }

    SlurmScheduler(SlurmModel model, Nodes nodes, long seed, Optional<WaitWatch> watch) {
        this.model = model;
        this.nodes = nodes;
        this.watch = watch;
        work = model.work;
        SlurmConfig config = model.config;
        random = new SplittableRandom(seed);
        queue = new SlurmQueue(model);
        usage = new Usage(model.tree.size(), config.halfLife);
        counted = new long[model.counters.size()];
        priorities = new Timer(config.calcPeriod);
        fullPass = new Timer(option("schedinterval", 60));
        backfill = new Timer(
                config.general.lowerCase("schedulertype").contains("builtin")
                                || (config.scheduler.byKey().containsKey("bfinterval")
                                        && config.scheduler.get("bfinterval").isEmpty())
                        ? Workload.LARGEST_TIME
                        : option("bfinterval", 30));
        plan = new NodeBackfill.Plan(60 * option("bfwindow", 1440), Math.max(1, option("bfresolution", 60)), true);
    }

    private long option(String key, long otherwise) {
        return options.computeIfAbsent(key, unseen -> model.config.scheduler.number(otherwise, key));
    }

    @Override
    public void startJobs(SchedulingPass pass) {
        Dispatcher dispatcher = (Dispatcher) pass;
        now = pass.now();
        boolean event = !dispatcher.ended.isEmpty() || known < dispatcher.arrived();
        for (int i = 0; i < dispatcher.ended.size(); i++) {
            count(dispatcher.ended.get(i), -1);
        }
        if (priorities.fire() >= 0) {
            changed |= queue.reorder(now, model.tree.factors(usage.at(now)), dispatcher::withdraw);
        }
        for (; known < dispatcher.arrived(); known++) {
            if (nodes.admits(known)) {
                queue.add(known);
            }
        }
        changed |= event;
        if (event) {
            // Slurm's loop looks once a second, and leaves a pause between passes.
            quickPass = Math.min(
                    quickPass, Math.max(now + random.nextInt(2), lastQuickPass + option("batchscheddelay", 3)));
        }
        boolean full = fullPass.fire() == 0;
        if (full || now >= quickPass) {
            mainPass(dispatcher, full ? Long.MAX_VALUE : option("defaultqueuedepth", 100));
            lastQuickPass = now;
            quickPass = Long.MAX_VALUE;
        }
        if (backfill.fire() == 0 && changed) {
            changed = false;
            reservedOfArray.clear();
            dispatcher.onNodes().orElseThrow().pass(tested(), plan, this);
        }
        queue.dropStarted();
        watch.ifPresent(one -> one.note(now, queue.contains(one.job) ? reason(one.job) : ""));
        if (queue.size() > 0) {
            pass.wakeAt(Math.min(
                    Math.min(quickPass, fullPass.next),
                    Math.min(changed ? backfill.next : Long.MAX_VALUE, priorities.next)));
        }
    }

    /** The first job that does not fit closes its partition, and takes that partition's nodes from all others. */
    private void mainPass(Dispatcher dispatcher, long depth) {
        BitSet closed = new BitSet();
        List<Integer> closedPartitions = new ArrayList<>();
        for (int i = 0;
                i < Math.min(queue.size(), depth) && closedPartitions.size() < model.config.partitions.size();
                i++) {
            int job = queue.job(i);
            int partition = model.layout.demand(job).partition();
            if (closedPartitions.contains(partition) || !allows(job)) {
                continue;
            }
            if (nodes.choose(job, node -> !closed.get(node))) {
                dispatcher.begin(job);
                started(job);
            } else {
                closedPartitions.add(partition);
                model.layout.partitions().get(partition).forEach(closed::set);
            }
        }
        queue.dropStarted();
    }

    /** Returns the jobs that a backfill pass gets to. For a user and a partition, 0 is no limit. */
    private int[] tested() {
        long most = option("bfmaxjobtest", 500);
        long ofUser = option("bfmaxjobuser", 0);
        long ofPartition = option("bfmaxjobpart", 0);
        IntIntHashMap byUser = new IntIntHashMap();
        IntIntHashMap byPartition = new IntIntHashMap();
        IntArrayList jobs = new IntArrayList();
        for (int i = 0; i < queue.size() && jobs.size() < most; i++) {
            int job = queue.job(i);
            if (allows(job)
                    && (ofUser == 0 || byUser.addTo(work.user[job], 1) <= ofUser)
                    && (ofPartition == 0
                            || byPartition.addTo(model.layout.demand(job).partition(), 1) <= ofPartition)) {
                jobs.add(job);
            }
        }
        return jobs.toArray();
    }

    private int exhausted(int job) {
        for (int id : model.countersOf[job]) {
            Limits.Counter counter = model.counters.get(id);
            if (counted[id] + model.amounts[job][counter.resource()] > counter.most()) {
                return id;
            }
        }
        return -1;
    }

    @Override
    public boolean allows(int job) {
        return exhausted(job) < 0;
    }

    @Override
    public boolean mayReserve(int job) {
        return model.array[job] < 0 || reservedOfArray.addTo(model.array[job], 1) <= option("bfmaxjobarrayresv", 20);
    }

    @Override
    public void started(int job) {
        queue.markStarted(job);
        count(job, 1);
        changed = true;
    }

    private void count(int job, int sign) {
        usage.change(model.association[job], sign * model.billing[job], now);
        for (int id : model.countersOf[job]) {
            counted[id] += sign * model.amounts[job][model.counters.get(id).resource()];
        }
    }

    private String reason(int job) {
        return !allows(job)
                ? "limit: " + model.counters.get(exhausted(job)).label()
                : nodes.fits(job)
                        ? WaitWatch.PRIORITY
                        : nodes.hasEnoughInAll(job) ? WaitWatch.FRAGMENTATION : WaitWatch.FULL;
    }
}
