package dev.rankscope.testkit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Everything that a {@link Cluster} says. Changed only while a new cluster is being made. */
final class Settings implements Cloneable {
    /** A rank's compute takes {@code factor} times as long, in some steps or, with none given, in all. */
    record Slowdown(int rank, double factor, ImmutableSet<Integer> steps) {}

    int tp;
    int pp;
    int dp;
    long seed;
    int steps = 10;
    int microBatches = 2;
    int layers = 4;
    int kernelsPerBlock = 1;
    int ranksPerHost = 8;
    Cluster.Schedule schedule = Cluster.Schedule.ONE_F_ONE_B;
    Cluster.@Nullable Framework framework;
    String task = "";
    boolean overlap;
    boolean batched;
    boolean compute = true;
    boolean metadata = true;
    boolean restartsSequences;
    double noise = 0.02;
    double spikeChance;
    long spikeNanos;
    long clockSpread;
    ImmutableList<Slowdown> slowdowns = ImmutableList.of();
    ImmutableMap<Integer, Long> slowInput = ImmutableMap.of();
    ImmutableMap<Integer, Double> slowLinks = ImmutableMap.of();
    ImmutableMap<Integer, Double> heavyStages = ImmutableMap.of();
    double lengthSpread;

    /** How many steps a host may be ahead of its device; empty if it launches each kernel as the one before ends. */
    OptionalInt ahead = OptionalInt.empty();

    long launchNanos = 10_000;
    boolean sharded;
    int ring = 1;
    boolean experts;
    double hotTokens = 1;

    /** The replica that holds the hot expert; empty if it is another in each layer and step. */
    OptionalInt hotReplica = OptionalInt.empty();

    boolean marks = true;
    boolean opaque;
    ImmutableSet<Integer> missing = ImmutableSet.of();
    ImmutableMap<Integer, Integer> lateCalls = ImmutableMap.of();
    ImmutableMap<Integer, Integer> earlyCalls = ImmutableMap.of();

    int size() {
        return tp * pp * dp;
    }

    /** Ranks are numbered as in Megatron: tensor-parallel first, then data-parallel, then pipeline. */
    int rank(int stage, int replica, int shard) {
        return (stage * dp + replica) * tp + shard;
    }

    int stage(int rank) {
        return rank / (tp * dp);
    }

    int replica(int rank) {
        return rank / tp % dp;
    }

    /** Returns how many steps run before the capture, so that it begins with the backlog that a running job has. */
    int hiddenSteps() {
        return ahead.isPresent() ? ahead.getAsInt() + 1 : 0;
    }

    /** Returns whether replicas meet within a pass, and not only over their gradients. */
    boolean couplesReplicas() {
        return sharded || ring > 1 || experts;
    }

    String host(int rank) {
        return "node" + rank / ranksPerHost;
    }

    @Override
    public Settings clone() {
        try {
            return (Settings) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns the layout, and every setting that is in use. */
    @Override
    public String toString() {
        Map<String, Object> parts = new LinkedHashMap<>();
        parts.put("seed", seed);
        parts.put("steps", steps);
        parts.put("microBatches", microBatches);
        parts.put("layers", layers);
        parts.put("noise", noise);
        parts.put("spikes", spikeChance);
        parts.put("schedule", schedule);
        parts.put("overlap", overlap);
        parts.put("batchedSends", batched);
        parts.put("withoutCompute", !compute);
        parts.put("withoutMetadata", !metadata);
        parts.put("slow", slowdowns);
        parts.put("slowInput", slowInput);
        parts.put("slowLinks", slowLinks);
        parts.put("heavyStages", heavyStages);
        parts.put("varyingLengths", lengthSpread);
        parts.put("missing", missing);
        parts.put("startsLate", lateCalls);
        parts.put("stopsEarly", earlyCalls);
        parts.put("restartsSequences", restartsSequences);
        parts.put("hostsAhead", ahead.stream().boxed().toList());
        parts.put("prefetching", sharded);
        parts.put("ring", ring > 1 ? List.of(ring) : List.of());
        parts.put("experts", experts);
        parts.put("hotTokens", hotTokens > 1 ? hotTokens : 0.0);
        parts.put("hotReplica", hotReplica.stream().boxed().toList());
        parts.put("withoutStepMarks", !marks);
        parts.put("opaqueCollectives", opaque);
        parts.values().removeIf(value -> value.toString().matches("false|0\\.0|\\[]|\\{}"));
        return "TP" + tp + " x PP" + pp + " x DP" + dp + " " + parts;
    }
}
