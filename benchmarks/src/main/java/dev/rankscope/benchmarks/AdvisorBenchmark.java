package dev.rankscope.benchmarks;

import dev.rankscope.advisor.Audit;
import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.HostBuilder;
import dev.rankscope.advisor.HostThread;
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

/** A plan and an audit on hosts of 8 nodes and 16 devices. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 10, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(3)
public class AdvisorBenchmark {
    private final Host host = host(512).build();
    private final Host busy = busy();

    /** Each of 16 ranks has 500 threads, on CPUs that differ from thread to thread. */
    private static Host busy() {
        HostBuilder host = host(960);
        IntStream.range(0, 8000)
                .mapToObj(i -> new HostThread(
                        1000 + i / 500 * 500,
                        1000 + i,
                        i % 2 == 0 ? "python" : "pt_data_worker",
                        i / 500,
                        i / 500,
                        CpuSet.parse(i % 960 + "-" + (i % 960 + 900))))
                .forEach(host::thread);
        return host.build();
    }

    private static HostBuilder host(int cores) {
        HostBuilder host = Host.builder();
        IntStream.range(0, cores)
                .forEach(core ->
                        host.core(CpuSet.of(core, core + cores)).node(core * 8 / cores, CpuSet.of(core, core + cores)));
        IntStream.range(0, 16)
                .forEach(index -> host.device(Device.of(index, Vendor.ASCEND).onNode(index / 2)));
        return host;
    }

    @Benchmark
    public Plan plan() {
        return Bindings.on(host).plan();
    }

    @Benchmark
    public Audit audit() {
        return Bindings.on(busy).audit();
    }
}
