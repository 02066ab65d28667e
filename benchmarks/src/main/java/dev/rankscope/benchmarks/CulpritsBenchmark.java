package dev.rankscope.benchmarks;

import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Capture;
import dev.rankscope.testkit.Cluster;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Diagnosing 20,480 ranks in memory, with one culprit and with a quarter of them slow. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(value = 2, jvmArgsAppend = "-Xmx8g")
public class CulpritsBenchmark {
    private static final int RANKS = 20_480;

    @Param({"1", "5120"})
    public int culprits;

    private List<Capture.Outcome> loaded = List.of();

    @Setup
    public void simulate() {
        Cluster cluster = Cluster.of(8, 1, RANKS / 8).layers(2).withoutCompute();
        for (int i = 0; i < culprits; i++) {
            cluster = cluster.slowRank(4 * i + 1, 1.2);
        }
        loaded = List.of(Capture.Outcome.of(
                cluster.simulate().profile().load(SlowRanks.NEEDS).list()));
    }

    @Benchmark
    public Diagnosis diagnose() {
        return SlowRanks.in(Profile.from("loaded", 1, (captures, needs, reading) -> loaded))
                .diagnose();
    }
}
