package dev.rankscope.spark;

import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.data.Capture;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What Spark adds to reading a rank of 20,000 calls: packing on an executor, and unpacking on the driver. */
@NullMarked
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(3)
public class WireBenchmark {
    private final Capture.Outcome rank = Capture.Outcome.of(Cluster.of(2, 1, 1)
            .steps(20)
            .layers(40)
            .microBatches(12)
            .withoutCompute()
            .simulate()
            .profile()
            .load(SlowRanks.NEEDS)
            .list()
            .subList(0, 1));
    private byte[] packed = {};

    @Setup
    public void prepare() throws IOException {
        packed = pack();
    }

    @Benchmark
    public byte[] pack() throws IOException {
        return Wire.pack(rank);
    }

    @Benchmark
    public Capture.Outcome unpack() {
        return Wire.unpack(packed);
    }
}
