package dev.rankscope.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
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
 * Times {@code ./rankscope} as a whole process, and checks its answers. The first argument is a pattern that picks the
 * cases. The second is a peer's shell command, which gets the input as $1 and a folder for its output as $2.
 */
public final class Processes {
    private static final int RUNS = 5;

    private Processes() {}

    /** Prints a Markdown table with the median of five runs, after one that builds and warms the file cache. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Pattern chosen = Pattern.compile(args.length > 0 ? args[0] : "");
        Optional<String> peer = Stream.of(args).skip(1).findFirst();
        System.out.println(
                peer.isEmpty()
                        ? "| Command | Input | Seconds | Peak MB |\n|---|---|--:|--:|"
                        : "| Command | Input | Seconds | Peak MB | Peer's seconds | Peer's MB | Times faster | Votes |\n"
                                + "|---|---|--:|--:|--:|--:|--:|---|");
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
        String input = each.input().get().toAbsolutePath().toString();
        Path ourFolder = out.resolve("ours");
        Path theirFolder = Files.createDirectory(out.resolve("peer"));
        List<String> command =
                new ArrayList<>(List.of(Inputs.ROOT.resolve("rankscope").toString()));
        command.addAll(Splitter.on(' ').splitToList(each.command()));
        command.addAll(each.command().equals("shell") ? List.of(input) : List.of(input, "--out", ourFolder.toString()));
        List<Run> ourRuns = new ArrayList<>();
        List<Run> theirRuns = new ArrayList<>();
        // The two take turns, so that a busy spell of the machine slows both.
        for (int i = 0; i <= RUNS; i++) {
            Run run = Run.of(command, each.javaOptions());
            checkState(run.output().contains(each.expected()), "Wrong answer for %s: %s", each.name(), run.output());
            ourRuns.add(run);
            if (peer.isPresent() && i < RUNS) {
                theirRuns.add(Run.of(List.of("sh", "-c", peer.get(), "peer", input, theirFolder.toString()), ""));
            }
        }
        Run ours = Run.median(ourRuns.subList(1, ourRuns.size()));
        String row = String.format(
                Locale.ROOT,
                "| `%s` | %s | %.2f | %d |",
                each.command(),
                each.name(),
                ours.seconds(),
                ours.megabytes());
        if (peer.isEmpty()) {
            return row;
        }
        Run theirs = Run.median(theirRuns);
        Set<String> theirVotes = votes(theirFolder);
        return row
                + String.format(
                        Locale.ROOT,
                        " %.1f | %d | %.1f | %s |",
                        theirs.seconds(),
                        theirs.megabytes(),
                        theirs.seconds() / ours.seconds(),
                        theirVotes.isEmpty() ? "none" : theirVotes.equals(votes(ourFolder)) ? "equal" : "differ");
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
