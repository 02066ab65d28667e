package dev.rankscope.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.rankscope.core.data.RankRecorder;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * A training job to simulate. Immutable: each step returns a new cluster, and one seed always gives the same run.
 *
 * <pre>{@code
 * Profile profile = Cluster.of(2, 2, 4).seed(7).slowRank(5, 1.2).simulate().profile();
 * }</pre>
 *
 * <p>Each layer computes for 2 ms forward and 4 ms backward, with a tensor-parallel collective after each. A collective
 * ends when its last member has arrived and its transfer is done, so delay spreads as it does in a real job. By default
 * there are ten steps, numbered from 1, of two micro-batches and four layers per stage, with 2% noise.
 */
public final class Cluster {
    private final Settings settings;

    /** The order of a pipeline's passes. */
    public enum Schedule {
        /** After a warm-up, forward and backward passes alternate. */
        ONE_F_ONE_B,
        /** All forward passes, then all backward passes. */
        GPIPE
    }

    /** Whose host slices mark the passes. */
    public enum Framework {
        /** {@code DistributedDataParallel.forward} and autograd slices. */
        DDP,
        /** {@code FullyShardedDataParallel.forward} and autograd slices. */
        FSDP,
        /** {@code FSDP::root_pre_forward} and its fellows. */
        FSDP2,
        /** {@code TransformerBlock} and {@code TransformerLayer} marks. */
        MEGATRON,
        /** Only operators and autograd slices, as PyTorch's 1F1B schedule leaves. */
        UNMARKED
    }

    private Cluster(Settings settings) {
        this.settings = settings;
    }

    /** Starts a healthy cluster of {@code tp * pp * dp} ranks, numbered tensor-parallel first, pipeline last. */
    public static Cluster of(int tp, int pp, int dp) {
        checkArgument(
                tp > 0 && pp > 0 && dp > 0 && (double) tp * pp * dp <= RankRecorder.MAX_RANKS,
                "No such layout: %s x %s x %s",
                tp,
                pp,
                dp);
        Settings settings = new Settings();
        settings.tp = tp;
        settings.pp = pp;
        settings.dp = dp;
        return new Cluster(settings);
    }

    /** Returns the number of ranks. */
    public int size() {
        return settings.size();
    }

    /** Returns the size of a tensor-parallel group. */
    public int tp() {
        return settings.tp;
    }

    /** Returns the number of pipeline stages. */
    public int pp() {
        return settings.pp;
    }

    /** Returns the number of data-parallel replicas. */
    public int dp() {
        return settings.dp;
    }

    /** Sets the seed of all noise. */
    public Cluster seed(long seed) {
        return with(next -> next.seed = seed);
    }

    /** Sets the number of steps. */
    public Cluster steps(int count) {
        return with(next -> next.steps = positive(count));
    }

    /** Sets the number of micro-batches in a step. */
    public Cluster microBatches(int count) {
        return with(next -> next.microBatches = positive(count));
    }

    /** Sets the number of layers in a stage. */
    public Cluster layers(int count) {
        return with(next -> next.layers = positive(count));
    }

    /** Splits each block of compute into this many kernels and host operators, for files of realistic size. */
    public Cluster kernelsPerBlock(int count) {
        return with(next -> next.kernelsPerBlock = positive(count));
    }

    /** Sets how many consecutive ranks share a host and its clock; 8 by default. */
    public Cluster ranksPerHost(int count) {
        return with(next -> next.ranksPerHost = positive(count));
    }

    /** Sets the pipeline's schedule; 1F1B by default. */
    public Cluster schedule(Schedule schedule) {
        return with(next -> next.schedule = schedule);
    }

    /** Records a framework's host slices. */
    public Cluster framework(Framework framework) {
        return with(next -> next.framework = framework);
    }

    /** Wraps each step's passes in a range of this name, such as {@code update_actor}. */
    public Cluster task(String name) {
        return with(next -> next.task = name);
    }

    /** Reduces each layer's gradients while the last backward pass goes on. */
    public Cluster overlap() {
        return with(next -> next.overlap = true);
    }

    /** Uses {@code batchSendRecv} between stages in place of {@code send} and {@code receive}. */
    public Cluster batchedSends() {
        return with(next -> next.batched = true);
    }

    /**
     * Lets each host queue work while its device is busy, as on a GPU, and wait only once it is so many steps ahead. With 0
     * it waits at the end of each step, as reading the loss makes it. The capture begins while the job is running.
     */
    public Cluster hostsAhead(int steps) {
        checkArgument(steps >= 0 && steps <= 100, "steps must be from 0 to 100: %s", steps);
        return with(next -> next.ahead = OptionalInt.of(steps));
    }

    /** Sets how long a host that runs ahead takes for each launch; 10 microseconds by default. */
    public Cluster launchTime(Duration time) {
        checkArgument(time.toNanos() >= 5_000, "A launch takes at least 5 microseconds: %s", time);
        return with(next -> next.launchNanos = time.toNanos());
    }

    /** Shards the weights over the replicas, as FSDP does: a stream gathers the next layer's while this one computes. */
    public Cluster prefetching() {
        checkArgument(settings.dp > 1, "Sharding needs replicas");
        return with(next -> next.sharded = true);
    }

    /** Joins so many replicas in a ring of context parallelism, which passes keys on beside the compute. */
    public Cluster ring(int size) {
        checkArgument(
                size > 1 && settings.dp % size == 0,
                "A ring's size must divide the %s replicas: %s",
                settings.dp,
                size);
        return with(next -> next.ring = size);
    }

    /** Gives each layer experts, one on each replica, with an all-to-all before and after them. */
    public Cluster experts() {
        checkArgument(settings.dp > 1, "Experts need replicas");
        return with(next -> next.experts = true);
    }

    /** Routes {@code factor} times as many tokens to one replica's experts as to each other's. */
    public Cluster hotExpert(int replica, double factor) {
        Objects.checkIndex(replica, settings.dp);
        return movingHotExpert(factor).with(next -> next.hotReplica = OptionalInt.of(replica));
    }

    /** Does the same to another replica in each layer of each pass. */
    public Cluster movingHotExpert(double factor) {
        return experts().with(next -> {
            next.hotTokens = slower(factor);
            next.hotReplica = OptionalInt.empty();
        });
    }

    /** Records no step marks, as a profiler without a schedule does. */
    public Cluster withoutStepMarks() {
        return with(next -> next.marks = false);
    }

    /** Records the tensor-parallel collectives as plain kernels, under a name that no library has. */
    public Cluster opaqueCollectives() {
        return with(next -> next.opaque = true);
    }

    /** Sets the deviation of each block's time, as a share of it. */
    public Cluster noise(double share) {
        checkArgument(share >= 0 && share <= 0.3, "noise must be from 0 to 0.3: %s", share);
        return with(next -> next.noise = share);
    }

    /** Gives each rank, in each step, a chance of one pause of up to the given length. */
    public Cluster spikes(double chance, Duration longest) {
        checkArgument(chance >= 0 && chance <= 1 && !longest.isNegative(), "No such spikes: %s of %s", chance, longest);
        return with(next -> {
            next.spikeChance = chance;
            next.spikeNanos = longest.toNanos();
        });
    }

    /** Sets each host's clock wrong by up to this much, either way. */
    public Cluster clockOffsets(Duration largest) {
        return with(next -> next.clockSpread = largest.abs().toNanos());
    }

    /** Records communication only. */
    public Cluster withoutCompute() {
        return with(next -> next.compute = false);
    }

    /** Records no members and roles of groups; Kineto files then do not name groups either. */
    public Cluster withoutMetadata() {
        return with(next -> next.metadata = false);
    }

    /** Makes a rank's compute take {@code factor} times as long: in the given steps, or in all. */
    public Cluster slowRank(int rank, double factor, int... steps) {
        checkArgument(Arrays.stream(steps).allMatch(step -> step > 0), "Steps are numbered from 1");
        var slowdown = new Settings.Slowdown(existing(rank), slower(factor), ImmutableSet.copyOf(Ints.asList(steps)));
        return with(next -> next.slowdowns = ImmutableList.<Settings.Slowdown>builder()
                .addAll(next.slowdowns)
                .add(slowdown)
                .build());
    }

    /** Slows every rank of a host, counting hosts from 0. */
    public Cluster slowHost(int host, double factor) {
        Cluster slowed = this;
        for (int rank = existing(host * settings.ranksPerHost);
                rank < size() && rank / settings.ranksPerHost == host;
                rank++) {
            slowed = slowed.slowRank(rank, factor);
        }
        return slowed;
    }

    /** Makes a rank wait this much longer for each step's data, with its device idle. */
    public Cluster slowInput(int rank, Duration delay) {
        checkArgument(delay.toNanos() > 0, "delay must be positive: %s", delay);
        return with(next -> next.slowInput = plus(next.slowInput, existing(rank), delay.toNanos()));
    }

    /** Slows the transfers of a rank's data-parallel group. */
    public Cluster slowLink(int rank, double factor) {
        checkArgument(settings.dp > 1, "A slow link needs a data-parallel group");
        return with(next -> next.slowLinks = plus(next.slowLinks, existing(rank), slower(factor)));
    }

    /** Gives every rank of a pipeline stage more work. */
    public Cluster heavyStage(int stage, double factor) {
        Objects.checkIndex(stage, settings.pp);
        return with(next -> next.heavyStages = plus(next.heavyStages, stage, slower(factor)));
    }

    /** Varies each replica's work from step to step, as sequence lengths do, by this deviation. */
    public Cluster varyingLengths(double share) {
        checkArgument(share >= 0 && share <= 1, "share must be from 0 to 1: %s", share);
        return with(next -> next.lengthSpread = share);
    }

    /** Leaves these ranks out of the profile. They still run. */
    public Cluster missing(int... ranks) {
        return with(next ->
                next.missing = Arrays.stream(ranks).map(this::existing).boxed().collect(toImmutableSet()));
    }

    /** Starts a rank's capture after this many of its calls. */
    public Cluster startsLate(int rank, int calls) {
        return with(next -> next.lateCalls = plus(next.lateCalls, existing(rank), positive(calls)));
    }

    /** Stops a rank's capture this many calls before its last. */
    public Cluster stopsEarly(int rank, int calls) {
        return with(next -> next.earlyCalls = plus(next.earlyCalls, existing(rank), positive(calls)));
    }

    /** Numbers each rank's calls from the first one captured, as Ascend does. */
    public Cluster restartsSequences() {
        return with(next -> next.restartsSequences = true);
    }

    /** Returns the same job, with the same noise, but no slow rank, input or link, and no imbalance. */
    public Cluster withoutFaults() {
        return with(next -> {
            next.slowdowns = ImmutableList.of();
            next.slowInput = ImmutableMap.of();
            next.slowLinks = ImmutableMap.of();
            next.heavyStages = ImmutableMap.of();
            next.lengthSpread = 0;
            next.hotTokens = 1;
        });
    }

    /** Runs the job. Time and memory are linear in its events. */
    public Simulation simulate() {
        checkState(settings.missing.size() < size(), "Every rank is missing");
        return new Simulation(settings);
    }

    /** Returns enough to tell clusters apart in a failed test. */
    @Override
    public String toString() {
        return settings.toString();
    }

    private Cluster with(Consumer<Settings> change) {
        Settings next = settings.clone();
        change.accept(next);
        return new Cluster(next);
    }

    private int existing(int rank) {
        checkArgument(rank >= 0 && rank < size(), "No rank %s in a cluster of %s", rank, size());
        return rank;
    }

    private static int positive(int count) {
        checkArgument(count > 0, "The count must be positive: %s", count);
        return count;
    }

    private static double slower(double factor) {
        checkArgument(factor > 1 && factor <= 1000, "The factor must be above 1: %s", factor);
        return factor;
    }

    private static <V> ImmutableMap<Integer, V> plus(Map<Integer, V> map, int key, V value) {
        return ImmutableMap.<Integer, V>builder().putAll(map).put(key, value).buildKeepingLast();
    }
}
