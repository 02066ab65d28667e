package dev.rankscope.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Times whole processes through {@code ./rankscope} and on a JVM without any flag, and checks its answers. The first argument is a pattern that picks the
 * cases. The second is a peer's shell command, which gets the input as $1 and a folder for its output as $2.
 */
public final class Processes {
    private static final int RUNS = 3;

    /** A row that takes longer than so many seconds is run once. */
    private static final double LONG_RUN = 15;

    private Processes() {}

    /** Prints a Markdown table with the median of three runs. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Pattern chosen = Pattern.compile(args.length > 0 ? args[0] : "");
        Optional<String> peer = Stream.of(args).skip(1).findFirst();
        System.out.println(
                "| Command | Input | Launcher, s | MB | Plain JVM, s | MB |"
                        + (peer.isEmpty()
                                ? "\n|---|---|--:|--:|--:|--:|"
                                : " Peer, s | MB | Launcher's lead | Plain JVM's lead | Votes |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|---|"));
        // This builds the launcher if need be.
        Run.of(List.of(Inputs.ROOT.resolve("rankscope").toString(), "--version"), "");
        for (Case each : Case.all()) {
            if (chosen.matcher(each.command() + " " + each.name()).find()) {
                Path out = Files.createTempDirectory("rankscope");
                try {
                    System.out.println(row(each, peer, out));
                } finally {
                    MoreFiles.deleteRecursively(out, RecursiveDeleteOption.ALLOW_INSECURE);
                }
            }
        }
    }

    private static String row(Case each, Optional<String> peer, Path out) throws IOException, InterruptedException {
        Path input = each.input().get().toAbsolutePath();
        for (Path file : MoreFiles.fileTraverser().breadthFirst(input)) {
            if (Files.isRegularFile(file)) {
                MoreFiles.asByteSource(file).copyTo(OutputStream.nullOutputStream()); // This fills the file cache.
            }
        }
        Path ourFolder = out.resolve("ours");
        Path theirFolder = Files.createDirectory(out.resolve("peer"));
        boolean shell = each.command().equals("shell");
        List<String> words = new ArrayList<>(Splitter.on(' ').splitToList(each.command()));
        words.addAll(shell ? List.of(input.toString()) : List.of(input.toString(), "--out", ourFolder.toString()));
        List<String> plain = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        plain.addAll(Splitter.on(' ').omitEmptyStrings().splitToList(each.javaOptions()));
        plain.addAll(List.of("-cp", Inputs.ROOT + "/target/launcher/lib/*", "dev.rankscope.examples.launcher.Main"));
        List<Run> launched = new ArrayList<>();
        List<Run> embedded = new ArrayList<>();
        List<Run> theirs = new ArrayList<>();
        // They take turns, so that a busy spell of the machine slows all.
        do {
            launched.add(checked(each, List.of(Inputs.ROOT.resolve("rankscope").toString()), words));
            if (!shell) {
                embedded.add(checked(each, plain, words));
            }
            if (peer.isPresent()) {
                theirs.add(
                        Run.of(List.of("sh", "-c", peer.get(), "peer", input.toString(), theirFolder.toString()), ""));
            }
        } while (launched.size() < RUNS && launched.get(0).seconds() < LONG_RUN);
        String row = "| `" + each.command().replaceFirst(" --slurm .*", " --slurm") + "` | " + each.name() + " |"
                + cells(launched) + cells(embedded);
        if (theirs.isEmpty()) {
            return row;
        }
        Set<String> theirVotes = votes(theirFolder);
        double seconds = Run.median(theirs).seconds();
        return row
                + cells(theirs)
                + String.format(
                        Locale.ROOT,
                        " %.1f times | %.1f times | %s |",
                        seconds / Run.median(launched).seconds(),
                        seconds / Run.median(embedded).seconds(),
                        theirVotes.isEmpty() ? "none" : theirVotes.equals(votes(ourFolder)) ? "equal" : "differ");
    }

    private static Run checked(Case each, List<String> program, List<String> words)
            throws IOException, InterruptedException {
        Run run = Run.of(ImmutableList.copyOf(Iterables.concat(program, words)), each.javaOptions());
        checkState(run.output().contains(each.expected()), "Wrong answer for %s: %s", each.name(), run.output());
        return run;
    }

    private static String cells(List<Run> runs) {
        return runs.isEmpty()
                ? " | |"
                : String.format(
                        Locale.ROOT,
                        " %.2f | %d |",
                        Run.median(runs).seconds(),
                        Run.median(runs).megabytes());
    }

    /** Returns the lines of the {@code rank_stats.csv} below a folder, less ranks without votes, which the peer omits. */
    private static Set<String> votes(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            Optional<Path> votes =
                    files.filter(file -> file.endsWith("rank_stats.csv")).findFirst();
            return votes.isEmpty()
                    ? Set.of()
                    : Files.readAllLines(votes.get()).stream()
                            .filter(line -> !line.endsWith(",0"))
                            .collect(Collectors.toSet());
        }
    }
}
