package dev.rankscope.examples.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.sqlite.util.LibraryLoaderUtil;

/** Runs each command once when the launcher builds, so that their classes get into its start-up archive. */
public final class WarmUp {
    private WarmUp() {}

    /** Takes the launcher's folder. */
    public static void main(String[] args) throws IOException {
        // Unpacking SQLite's native library is otherwise a tenth of a second in every run.
        String library = LibraryLoaderUtil.getNativeLibName();
        try (InputStream in = requireNonNull(LibraryLoaderUtil.class.getResourceAsStream(
                LibraryLoaderUtil.getNativeLibResourcePath() + "/" + library))) {
            Files.copy(in, Path.of(args[0], library));
        }
        Path scratch = Files.createTempDirectory(Path.of(args[0]), "warm-up");
        String examples = System.getProperty("rankscope.root") + "/examples/";
        Simulation run = Cluster.of(4, 2, 2).steps(4).slowRank(1, 1.5).simulate();
        Simulation bare =
                Cluster.of(4, 1, 2).steps(4).withoutCompute().slowRank(1, 1.5).simulate();
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        for (List<String> line : List.of(
                List.of("diagnose", examples + "sample"),
                List.of("diagnose", run.writeAscend(scratch.resolve("ascend")).toString(), "--json"),
                List.of("diagnose", bare.writeAscend(scratch.resolve("bare")).toString()),
                List.of("diagnose", run.writeKineto(scratch.resolve("kineto")).toString()),
                List.of("microbatches", examples + "sample"),
                List.of("breakdown", scratch.resolve("kineto").toString(), "--compare", "1"),
                List.of("trace", examples + "sample", "--steps", "3"),
                List.of("schedule", examples + "data/jobs.swf"),
                List.of("bind"),
                List.<String>of())) {
            Main.run(
                    Writer.nullWriter(),
                    nowhere,
                    Stream.concat(line.stream(), Stream.of("--out", scratch.toString()))
                            .toArray(String[]::new));
        }
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
