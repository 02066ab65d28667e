package dev.rankscope.benchmarks;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.microbatch.FsdpMachine;
import dev.rankscope.microbatch.MegatronMachine;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.microbatch.Segmentation;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Slices per microsecond through each state machine, and segmenting against reading alone. */
@State(Scope.Benchmark)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(3)
public class MicroBatchBenchmark {
    private static final int SLICES = 1_000_000;

    private final int[] kinds = new SplittableRandom(1).ints(SLICES, 0, 8).toArray();
    private final Path folder = Inputs.kineto("kineto-detailed", Inputs.detailed());

    @Benchmark
    @OperationsPerInvocation(SLICES)
    public int fsdpMachine(Blackhole passes) {
        FsdpMachine machine = new FsdpMachine((phase, start, end) -> passes.consume(end - start));
        for (int i = 0; i < SLICES; i++) {
            switch (kinds[i]) {
                case 0, 1 -> machine.forward(10L * i, 10L * i + 25);
                case 2 -> machine.handOver(10L * i, 10L * i + 1);
                default -> machine.autograd(10L * i, 10L * i + 8);
            }
        }
        return machine.finish();
    }

    @Benchmark
    @OperationsPerInvocation(SLICES)
    public int megatronMachine(Blackhole passes) {
        MegatronMachine machine = new MegatronMachine((phase, start, end) -> passes.consume(end - start));
        for (int i = 0; i < SLICES; i++) {
            if (kinds[i] == 0) {
                machine.block(10L * i, 10L * i + 35);
            } else {
                machine.layer(10L * i, 10L * i + 8);
            }
        }
        return machine.finish();
    }

    /** Parses every event and keeps only the steps. */
    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    public Ranks readOnly() {
        return Profile.open(folder).load(Needs.of());
    }

    @Benchmark
    @BenchmarkMode(Mode.AverageTime)
    @OutputTimeUnit(TimeUnit.MILLISECONDS)
    public Segmentation readAndSegment() {
        return MicroBatches.in(Profile.open(folder)).segment();
    }
}
