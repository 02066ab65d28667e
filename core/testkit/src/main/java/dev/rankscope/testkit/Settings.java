package dev.rankscope.testkit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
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
}
