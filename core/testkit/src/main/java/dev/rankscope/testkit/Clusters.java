package dev.rankscope.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Random clusters, for property tests and benchmarks. The arbitraries need {@code net.jqwik:jqwik}; {@link #random} does not. */
@SuppressWarnings(
        "exports") // A transitive requirement would make every module that uses the testkit compile against jqwik.
public final class Clusters {
    private Clusters() {}

    /** Returns healthy clusters of 2 to {@code maxRanks} ranks, as {@link #random} makes them. */
    public static Arbitrary<Cluster> healthy(int maxRanks) {
        return Jqwik.healthy(maxRanks);
    }

    /** Returns clusters in which one rank that has a peer is 20% to 100% slower. */
    public static Arbitrary<Cluster> withSlowRank(int maxRanks) {
        return Jqwik.withSlowRank(maxRanks);
    }

    /**
     * Returns a healthy cluster in which every rank has a peer in its stage. The seed picks its layout, schedule,
     * overlap, noise up to 3%, clock offsets, and whether compute and group metadata are recorded.
     */
    public static Cluster random(long seed, int maxRanks) {
        return random(seed, maxRanks, false);
    }

    private static Cluster random(long seed, int maxRanks, boolean kernels) {
        checkArgument(maxRanks >= 2, "maxRanks must be at least 2: %s", maxRanks);
        SplittableRandom random = new SplittableRandom(seed).split();
        int tp;
        int pp;
        int dp;
        do {
            tp = 1 << random.nextInt(4);
            pp = List.of(1, 1, 2, 3, 4, 8).get(random.nextInt(6));
            dp = List.of(1, 2, 2, 3, 4, 6, 8, 16, 32, 64).get(random.nextInt(10));
        } while (tp * dp < 2 || tp * pp * dp > maxRanks);
        Cluster cluster = Cluster.of(tp, pp, dp)
                .seed(seed)
                .layers(random.nextInt(2, 5))
                .microBatches(pp + random.nextInt(3))
                .noise(random.nextDouble(0.01, 0.03))
                .clockOffsets(Duration.ofMillis(random.nextInt(2000)))
                .schedule(random.nextInt(4) == 0 ? Cluster.Schedule.GPIPE : Cluster.Schedule.ONE_F_ONE_B);
        for (UnaryOperator<Cluster> option : List.<UnaryOperator<Cluster>>of(
                Cluster::overlap,
                Cluster::batchedSends,
                kernels ? same -> same : Cluster::withoutCompute,
                Cluster::withoutMetadata)) {
            cluster = random.nextBoolean() ? option.apply(cluster) : cluster;
        }
        return cluster;
    }

    /**
     * Returns a healthy cluster as {@link #random} does, but as a GPU job records it: with kernels, and with hosts that run
     * ahead. The seed also picks prefetching, a ring or experts.
     */
    public static Cluster randomOnGpus(long seed, int maxRanks) {
        Cluster cluster = random(seed, maxRanks, true);
        SplittableRandom random = new SplittableRandom(~seed).split();
        cluster = cluster.hostsAhead(random.nextInt(3));
        int style = cluster.dp() > 1 ? random.nextInt(4) : 0;
        return style == 1
                ? cluster.prefetching()
                : style == 2
                        ? cluster.experts()
                        : style == 3 && cluster.dp() % 2 == 0 ? cluster.ring(cluster.dp() % 4 == 0 ? 4 : 2) : cluster;
    }

    /** Loaded on first use, so that the outer class links without jqwik. */
    private static final class Jqwik {
        static Arbitrary<Cluster> healthy(int maxRanks) {
            return Arbitraries.longs().withoutEdgeCases().map(seed -> random(seed, maxRanks));
        }

        static Arbitrary<Cluster> withSlowRank(int maxRanks) {
            return Combinators.combine(
                            healthy(maxRanks),
                            Arbitraries.integers().between(0, maxRanks),
                            Arbitraries.doubles().between(1.2, 2))
                    .as((cluster, rank, factor) -> cluster.slowRank(rank % cluster.size(), factor));
        }
    }
}
