package dev.rankscope.benchmarks;

import com.google.common.io.ByteStreams;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Ranks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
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

/** Reading gzipped Kineto JSON for a diagnosis. The {@code megabytes} line is the rate, of uncompressed bytes. */
@State(Scope.Benchmark)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 6, time = 1)
@Fork(3)
public class KinetoBenchmark {
    /** A folder or file of gzipped traces; a simulated job by default. */
    @Param("")
    public String traces = "";

    private Path folder = Path.of("");
    private double megabytes;

    /** Lets JMH report bytes in place of calls. */
    @AuxCounters
    @State(Scope.Thread)
    public static class Volume {
        public double megabytes;

        @Setup(Level.Iteration)
        public void reset() {
            megabytes = 0;
        }
    }

    @Setup
    public void measureInput() throws IOException {
        folder = traces.isEmpty() ? Inputs.kineto("kineto-detailed", Inputs.detailed()) : Path.of(traces);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".gz")).toList()) {
                try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
                    megabytes += ByteStreams.exhaust(in) / 1e6;
                }
            }
        }
    }

    @Benchmark
    public Ranks oneCore(Volume volume) {
        volume.megabytes += megabytes;
        return Profile.open(folder).executor(Runnable::run).load(SlowRanks.NEEDS);
    }

    @Benchmark
    public Ranks allCores(Volume volume) {
        volume.megabytes += megabytes;
        return Profile.open(folder).load(SlowRanks.NEEDS);
    }
}
