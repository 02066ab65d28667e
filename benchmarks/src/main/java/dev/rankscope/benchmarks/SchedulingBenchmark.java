package dev.rankscope.benchmarks;

import dev.rankscope.scheduling.JobLog;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.scheduling.Schedule;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Replays on one core, preparation and metrics included. The {@code jobs} line is the rate. */
@State(Scope.Benchmark)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(3)
public class SchedulingBenchmark {
    /** An SWF log that states its capacity; a generated one by default. */
    @Param("")
    public String log = "";

    @Param({"fcfs", "easy", "easy-seven-ones", "conservative"})
    public String policy = "";

    private JobLog jobs = JobLog.of(List.of());

    /** Lets JMH report jobs in place of replays. */
    @AuxCounters
    @State(Scope.Thread)
    public static class Volume {
        public long jobs;

        @Setup(Level.Iteration)
        public void reset() {
            jobs = 0;
        }
    }

    @Setup
    public void read() {
        jobs = JobLog.open(log.isEmpty() ? Inputs.jobLog(30_000, 0.7) : Path.of(log));
    }

    @Benchmark
    public Schedule replay(Volume volume) {
        Schedule schedule = Replay.of(jobs).run(Policy.named(policy));
        volume.jobs += schedule.metrics().jobs();
        return schedule;
    }
}
