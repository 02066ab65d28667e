package dev.rankscope.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Times {@code ./rankscope} as a whole process, and checks its answers. The first argument is a pattern that picks the
 * cases. The second is a peer's shell command for the profile cases, which gets the input as $1 and a folder for its
 * output as $2.
 */
public final class Processes {
    private static final Path ROOT = Path.of(System.getProperty("rankscope.root", "."));
    private static final String BLAME = "slow: rank " + Inputs.CULPRIT + ".";

    private record Case(String name, String command, Supplier<Path> input, String expected, String javaOptions) {}

    private record Run(double seconds, long megabytes, String output) {}

    private Processes() {}

    private static List<Case> diagnoses() {
        Cluster pairs = Cluster.of(2, 1, 1024).layers(8).withoutCompute().slowRank(Inputs.CULPRIT, 1.2);
        Cluster ring =
                Cluster.of(1, 1, 1024).steps(50).layers(20).microBatches(1).slowRank(Inputs.CULPRIT, 1.2);
        Cluster pipeline = Cluster.of(4, 8, 4)
                .layers(4)
                .microBatches(64)
                .batchedSends()
                .withoutMetadata()
                .slowRank(Inputs.CULPRIT, 1.2);

        return List.of(
                new Case("bundled profile", "diagnose", () -> ROOT.resolve("examples/sample"), "slow: rank 2.", ""),
                new Case(
                        "Ascend, 64 ranks x 20,000 calls",
                        "diagnose",
                        () -> Inputs.ascend("ascend-64", Inputs.wide(64)),
                        BLAME,
                        ""),
                new Case(
                        "Ascend, 256 ranks x 20,000 calls",
                        "diagnose",
                        () -> Inputs.ascend("ascend-256", Inputs.wide(256)),
                        BLAME,
                        ""),
                new Case(
                        "Ascend, 2,560 ranks x 20,000 calls, 4 GB heap",
                        "diagnose",
                        () -> Inputs.ascend("ascend-2560", Inputs.wide(2560)),
                        BLAME,
                        "-Xmx4g"),
                new Case(
                        "Ascend, 8 ranks x 100,000 kernels and operators",
                        "diagnose",
                        () -> Inputs.ascend("ascend-detailed", Inputs.detailed()),
                        BLAME,
                        ""),
                new Case(
                        "Kineto, the same job, 380 MB of JSON",
                        "diagnose",
                        () -> Inputs.kineto("kineto-detailed", Inputs.detailed()),
                        BLAME,
                        ""),
                new Case(
                        "Ascend, 2,048 small files, groups of two",
                        "diagnose",
                        () -> Inputs.ascend("ascend-pairs", pairs),
                        BLAME,
                        ""),
                new Case("Kineto, one group of 1,024", "diagnose", () -> Inputs.kineto("kineto-ring", ring), BLAME, ""),
                new Case(
                        "Kineto, 128 ranks in 8 stages, no group names",
                        "diagnose",
                        () -> Inputs.kineto("kineto-unnamed", pipeline),
                        BLAME,
                        ""));
    }

    private static List<Case> others() {
        Cluster timeline = Cluster.of(8, 8, 8).steps(5).microBatches(16).framework(Cluster.Framework.MEGATRON);
        return List.of(
                new Case(
                        "Kineto, 380 MB of JSON",
                        "microbatches",
                        () -> Inputs.kineto("kineto-detailed", Inputs.detailed()),
                        "640 forward and 640 backward",
                        ""),
                new Case(
                        "Ascend, 512 ranks",
                        "microbatches",
                        () -> Inputs.ascend("ascend-timeline", timeline),
                        "40960 forward and 40960 backward",
                        ""),
                new Case(
                        "a million jobs", "schedule", () -> Inputs.jobLog(1_000_000, 0.7), "Replayed 1000000 jobs", ""),
                new Case(
                        "a million jobs, overloaded twice",
                        "schedule",
                        () -> Inputs.jobLog(1_000_000, 2),
                        "Replayed 1000000 jobs",
                        ""),
                new Case("30,000 jobs", "tune", () -> Inputs.jobLog(30_000, 0.7), "unseen half", ""),
                new Case(
                        "64 CPUs",
                        "bind",
                        () -> ROOT.resolve("examples/data/node0/lscpu-p.txt"),
                        "A plan for 1 rank",
                        ""));
    }

    /** Prints a Markdown table with the median of three runs, after one that builds and warms the file cache. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Pattern chosen = Pattern.compile(args.length > 0 ? args[0] : "");
        System.out.println("| Command, with `--out` | Input | Seconds | Peak MB |"
                + (args.length > 1 ? " Peer's seconds | Peer's MB | Peer's top vote |" : "") + "\n|---|---|--:|--:|"
                + (args.length > 1 ? "--:|--:|--:|" : ""));
        for (Case each : Stream.concat(diagnoses().stream(), others().stream())
                .filter(candidate ->
                        chosen.matcher(candidate.command + " " + candidate.name).find())
                .toList()) {
            String input = each.input.get().toAbsolutePath().toString();
            Path out = Files.createTempDirectory("rankscope");
            List<Run> runs = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                runs.add(run(
                        each.javaOptions,
                        ROOT.resolve("rankscope").toString(),
                        each.command,
                        input,
                        "--out",
                        out.resolve("ours").toString()));
                checkState(
                        runs.get(i).output.contains(each.expected),
                        "Wrong answer for %s: %s",
                        each.name,
                        runs.get(i).output);
            }
            Run median = runs.stream()
                    .skip(1)
                    .sorted(Comparator.comparingDouble(Run::seconds))
                    .toList()
                    .get(1);
            String row = String.format(
                    Locale.ROOT,
                    "| `%s` | %s | %.2f | %d |",
                    each.command,
                    each.name,
                    median.seconds,
                    median.megabytes);
            if (args.length > 1 && each.command.equals("diagnose")) {
                Path theirs = Files.createDirectory(out.resolve("peer"));
                Run peer = run("", "sh", "-c", args[1], "peer", input, theirs.toString());
                row += String.format(Locale.ROOT, " %.1f | %d | %s |", peer.seconds, peer.megabytes, topVote(theirs));
            }
            System.out.println(row);
            MoreFiles.deleteRecursively(out, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Returns the rank with the most votes in a {@code rank_stats.csv} below a folder. */
    private static String topVote(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            Optional<Path> votes =
                    files.filter(file -> file.endsWith("rank_stats.csv")).findFirst();
            return votes.isEmpty()
                    ? "none"
                    : Files.readAllLines(votes.get()).stream()
                            .skip(1)
                            .map(Splitter.on(',')::splitToList)
                            .max(Comparator.comparingDouble(row -> Double.parseDouble(row.get(1))))
                            .map(row -> row.get(0))
                            .orElse("none");
        }
    }

    private static Run run(String javaOptions, String... command) throws IOException, InterruptedException {
        Path log = Files.createTempFile("rankscope", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("JAVA_OPTS", javaOptions);
        long start = System.nanoTime();
        Process process = builder.start();
        long peak = 0;
        while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
            peak = Math.max(
                    peak,
                    Stream.concat(Stream.of(process.toHandle()), process.descendants())
                            .mapToLong(Processes::peakKilobytes)
                            .max()
                            .orElse(0));
        }
        Run run = new Run((System.nanoTime() - start) / 1e9, peak / 1024, new String(Files.readAllBytes(log), UTF_8));
        Files.delete(log);
        checkState(process.exitValue() == 0, "%s failed: %s", List.of(command), run.output);
        return run;
    }

    private static long peakKilobytes(ProcessHandle process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            return 0; // It has just ended.
        }
    }
}
