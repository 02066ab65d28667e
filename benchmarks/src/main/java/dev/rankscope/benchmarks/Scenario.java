package dev.rankscope.benchmarks;

import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Clusters;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The faults of the accuracy benchmark, each planted in a random layout. */
enum Scenario {
    HEALTHY("healthy", cluster -> true, (cluster, random) -> cluster),
    NOISY(
            "healthy, 5% noise and spikes",
            cluster -> true, (cluster, random) -> cluster.noise(0.05).spikes(0.05, Duration.ofMillis(10))),
    BYSTANDERS_MISSING(
            "healthy, a file missing",
            cluster -> cluster.size() >= 4,
            (cluster, random) -> cluster.missing(any(cluster, random))),
    LATE_CAPTURES("healthy, captures cut short", cluster -> true, Scenario::cutShort),
    SLOW("one rank 20% slower", cluster -> true, (cluster, random) -> cluster.slowRank(any(cluster, random), 1.2)),
    SLIGHTLY_SLOW(
            "one rank 5% slower, 2% noise",
            cluster -> true, (cluster, random) -> cluster.noise(0.02).slowRank(any(cluster, random), 1.05)),
    RARELY_SLOW(
            "one rank 30% slower in 2 of 10 steps",
            cluster -> true,
            (cluster, random) ->
                    cluster.slowRank(any(cluster, random), 1.3, random.nextInt(1, 6), random.nextInt(6, 11))),
    SLOW_INPUT(
            "one rank waits for data",
            cluster -> true,
            (cluster, random) -> cluster.slowInput(any(cluster, random), Duration.ofMillis(40))),
    SEVERAL(
            "three culprits in one stage",
            cluster -> cluster.tp() * cluster.dp() >= 8,
            (cluster, random) -> cluster.slowRank(0, 1.2).slowRank(1, 1.25).slowRank(random.nextInt(2, 8), 1.15)),
    SLOW_HOST(
            "a whole host 20% slower",
            cluster -> cluster.tp() * cluster.dp() >= 16,
            (cluster, random) -> cluster.slowHost(any(cluster, random) / 8, 1.2)),
    SLOW_AND_CUT(
            "a culprit, captures cut short",
            cluster -> true,
            (cluster, random) -> cutShort(cluster.slowRank(any(cluster, random), 1.2), random)),
    SLOW_AND_MISSING(
            "a culprit, a bystander missing", cluster -> cluster.tp() * cluster.dp() >= 4, (cluster, random) -> {
                int slow = any(cluster, random);
                return cluster.slowRank(slow, 1.2).missing((slow + random.nextInt(1, cluster.size())) % cluster.size());
            }),
    CULPRIT_MISSING("the culprit's file missing", cluster -> cluster.size() >= 4, (cluster, random) -> {
        int slow = any(cluster, random);
        return cluster.slowRank(slow, 1.2).missing(slow);
    }),
    SLOW_LINK(
            "a link 4 times slower",
            cluster -> cluster.dp() > 1 && cluster.tp() > 1,
            (cluster, random) -> cluster.slowLink(any(cluster, random), 4)),
    HEAVY_STAGE(
            "a stage 30% heavier",
            cluster -> cluster.pp() > 1, (cluster, random) -> cluster.heavyStage(random.nextInt(cluster.pp()), 1.3)),
    VARYING_LENGTHS(
            "sequence lengths vary by 20%",
            cluster -> cluster.dp() > 1, (cluster, random) -> cluster.varyingLengths(0.2)),
    LONG(
            "healthy, 500 steps with spikes",
            cluster -> cluster.size() <= 16,
            (cluster, random) -> cluster.steps(500).spikes(0.02, Duration.ofMillis(10))),
    GPU_HEALTHY("GPU: healthy", cluster -> true, (cluster, random) -> cluster),
    GPU_LONG(
            "GPU: healthy, 500 steps with spikes",
            cluster -> cluster.size() <= 16,
            (cluster, random) -> cluster.steps(500).spikes(0.02, Duration.ofMillis(10))),
    GPU_SLOW(
            "GPU: one rank 20% slower",
            cluster -> true, (cluster, random) -> cluster.slowRank(any(cluster, random), 1.2)),
    GPU_INPUT(
            "GPU: one rank waits for data",
            cluster -> true,
            (cluster, random) -> cluster.slowInput(
                    any(cluster, random), cluster.simulate().stepTime().multipliedBy(2))),
    GPU_ONE_STEP_HEALTHY("GPU: healthy, one step", cluster -> true, (cluster, random) -> cluster.steps(1)),
    GPU_ONE_STEP(
            "GPU: one rank 25% slower, one step",
            cluster -> true, (cluster, random) -> cluster.steps(1).slowRank(any(cluster, random), 1.25)),
    GPU_UNMARKED_HEALTHY(
            "GPU: healthy, no step marks", cluster -> true, (cluster, random) -> cluster.withoutStepMarks()),
    GPU_UNMARKED(
            "GPU: one rank 20% slower, no step marks",
            cluster -> true, (cluster, random) -> cluster.withoutStepMarks().slowRank(any(cluster, random), 1.2)),
    GPU_OPAQUE(
            "GPU: one rank 20% slower, unknown collective kernels",
            cluster -> cluster.tp() > 1,
            (cluster, random) -> cluster.opaqueCollectives().slowRank(any(cluster, random), 1.2)),
    GPU_EXPERTS(
            "GPU: a moving expert with twice the tokens",
            cluster -> cluster.dp() > 1,
            (cluster, random) -> cluster.movingHotExpert(2)),
    GPU_EXPERTS_AND_SLOW(
            "GPU: a hot expert, and a rank 30% slower",
            cluster -> cluster.dp() > 2,
            (cluster, random) ->
                    cluster.hotExpert(random.nextInt(cluster.dp()), 2).slowRank(any(cluster, random), 1.3));

    final String label;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas above hold no state.
    private final Predicate<Cluster> fits;

    @SuppressWarnings("ImmutableEnumChecker")
    private final BiFunction<Cluster, SplittableRandom, Cluster> plant;

    Scenario(String label, Predicate<Cluster> fits, BiFunction<Cluster, SplittableRandom, Cluster> plant) {
        this.label = label;
        this.fits = fits;
        this.plant = plant;
    }

    Cluster cluster(long seed, int maxRanks) {
        SplittableRandom random = new SplittableRandom(seed * 31 + name().hashCode());
        return plant.apply(
                Stream.generate(() -> name().startsWith("GPU")
                                ? Clusters.randomOnGpus(random.nextLong(), maxRanks)
                                : Clusters.random(random.nextLong(), maxRanks))
                        .filter(fits)
                        .findFirst()
                        .orElseThrow(),
                random);
    }

    private static int any(Cluster cluster, SplittableRandom random) {
        return random.nextInt(cluster.size());
    }

    private static Cluster cutShort(Cluster cluster, SplittableRandom random) {
        return cluster.startsLate(any(cluster, random), random.nextInt(1, 8))
                .stopsEarly(any(cluster, random), random.nextInt(1, 8))
                .restartsSequences();
    }
}
