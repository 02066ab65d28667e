package dev.rankscope.benchmarks;

import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.testkit.Cluster;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** Simulating a cluster and passing its events through the core's recorder, as a user's test does. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(3)
public class TestkitBenchmark {
    @Benchmark
    public Ranks sixteenRanks() {
        return Cluster.of(2, 2, 4)
                .slowRank(Inputs.CULPRIT, 1.2)
                .simulate()
                .profile()
                .load(SlowRanks.NEEDS);
    }

    /** 64 ranks of 20,000 calls. */
    @Benchmark
    public Ranks wide() {
        return Inputs.wide(64).simulate().profile().load(SlowRanks.NEEDS);
    }
}
