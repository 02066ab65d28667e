package dev.rankscope.benchmarks;

import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.collectives.Vote;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Reading, voting, diagnosing and reporting on 64 ranks of 20,000 collectives. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(3)
public class CollectivesBenchmark {
    private final Path folder = Inputs.ascend("ascend-64", Inputs.wide(64));
    private final List<Capture.Outcome> loaded = List.of(
            Capture.Outcome.of(Profile.open(folder).load(SlowRanks.NEEDS).list()));
    private final Report report = Report.of(diagnose(), vote());

    @Benchmark
    public Ranks read() {
        return Profile.open(folder).load(SlowRanks.NEEDS);
    }

    @Benchmark
    public long floor() throws IOException {
        return Floor.read(folder);
    }

    /** Includes matching, as each analysis of a fresh profile does. */
    @Benchmark
    public final Vote vote() {
        return SlowRanks.in(fresh()).vote();
    }

    @Benchmark
    public final Diagnosis diagnose() {
        return SlowRanks.in(fresh()).diagnose();
    }

    @Benchmark
    public Result statistics() {
        return CommStats.of(fresh()).summarize();
    }

    @Benchmark
    public Path writeReport() {
        return report.writeTo(folder.resolveSibling("report"));
    }

    private Profile fresh() {
        return Profile.from("loaded", 1, (captures, needs, reading) -> loaded);
    }
}
