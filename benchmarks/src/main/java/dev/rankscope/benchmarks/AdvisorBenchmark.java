package dev.rankscope.benchmarks;

import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.HostBuilder;
import dev.rankscope.advisor.Plan;
import dev.rankscope.advisor.Vendor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** A plan for 1,024 CPUs in 8 nodes, with 16 devices. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class AdvisorBenchmark {
    private final Host host = host();

    private static Host host() {
        HostBuilder host = Host.builder();
        IntStream.range(0, 512)
                .forEach(core -> host.core(CpuSet.of(core, core + 512)).node(core / 64, CpuSet.of(core, core + 512)));
        IntStream.range(0, 16)
                .forEach(index -> host.device(Device.of(index, Vendor.ASCEND).onNode(index / 2)));
        return host.build();
    }

    @Benchmark
    public Plan plan() {
        return Bindings.on(host).plan();
    }
}
