package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files that a profiler wrote for one rank and one window of time, the main file first. */
public record Capture(ProfileFormat format, ImmutableList<Path> files) {

    /** Returns the formats on the class path or module path, highest priority first. */
    public static ImmutableList<ProfileFormat> formats() {
        return ServiceLoader.load(ProfileFormat.class, Capture.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .sorted(Comparator.comparingInt(ProfileFormat::priority)
                        .reversed()
                        .thenComparing(ProfileFormat::name))
                .collect(toImmutableList());
    }

    /**
     * The captures of a folder.
     *
     * @param usual how many of the first are read in any case; the rest only if those hold no rank
     */
    public record Found(ImmutableList<Capture> captures, int usual) {}

    /** Shares files out among the formats, by name alone. */
    public static Found among(Collection<Path> files) {
        Set<Path> unclaimed = new TreeSet<>(files);
        // macOS leaves a "._" twin of each file in archives.
        unclaimed.removeIf(file -> String.valueOf(file.getFileName()).startsWith("._"));
        List<ProfileFormat> formats = formats();
        List<Capture> captures = new ArrayList<>();
        formats.forEach(format -> claim(format, format.find(List.copyOf(unclaimed)), unclaimed, captures));
        int usual = captures.size();
        formats.forEach(format -> claim(format, format.findReserves(List.copyOf(unclaimed)), unclaimed, captures));
        return new Found(ImmutableList.copyOf(captures), usual);
    }

    private static void claim(
            ProfileFormat format, List<List<Path>> found, Set<Path> unclaimed, List<Capture> captures) {
        for (List<Path> files : found) {
            captures.add(new Capture(format, ImmutableList.copyOf(files)));
            files.forEach(unclaimed::remove);
        }
    }

    /**
     * Reads the capture. Bad input is part of the outcome, since other ranks may still be good.
     *
     * @param root the folder or file that was opened; messages name files from there, since reports are passed on
     */
    public Outcome read(Needs needs, Path root, Reading reading) {
        try {
            List<RankData> ranks = format.read(files, needs, reading);
            return new Outcome(
                    ranks.stream()
                            .map(rank -> rank.withMessages(text -> relative(text, root)))
                            .collect(toImmutableList()),
                    null,
                    ranks.isEmpty() && !files.contains(root) ? ImmutableList.of() : locations());
        } catch (IOException e) {
            Workers.checkInterrupted();
            return failed(InputException.unreadable(files.get(0), e), root);
        } catch (InputException e) {
            return failed(e, root);
        }
    }

    private Outcome failed(InputException failure, Path root) {
        return new Outcome(
                ImmutableList.of(),
                failure.reworded(relative(String.valueOf(failure.getMessage()), root)),
                locations());
    }

    private ImmutableList<URI> locations() {
        return files.stream().map(Path::toUri).collect(toImmutableList());
    }

    private String relative(String text, Path root) {
        String shown = text;
        for (Path file : files) {
            shown = Text.line(shown).replace(Text.line(file.toString()), Text.line(Text.below(root, file)));
        }
        return shown;
    }

    /**
     * The ranks of one capture, or why there are none. Stray files give neither.
     *
     * @param files what was read, where that is on this machine; strays are not among them
     */
    public record Outcome(
            ImmutableList<RankData> ranks, @Nullable InputException failure, ImmutableList<URI> files)
            implements Serializable {
        /** Returns ranks that came from no file on this machine. */
        public static Outcome of(List<RankData> ranks) {
            return new Outcome(ImmutableList.copyOf(ranks), null, ImmutableList.of());
        }

        /** Reads the usual captures and, if they hold no rank, the reserves. The reader takes the captures' numbers. */
        public static List<Outcome> ofAll(int usual, int all, Function<List<Integer>, List<Outcome>> reader) {
            List<Outcome> outcomes = new ArrayList<>(
                    usual == 0
                            ? List.of()
                            : reader.apply(IntStream.range(0, usual).boxed().toList()));
            if (all > usual && outcomes.stream().allMatch(outcome -> outcome.ranks.isEmpty())) {
                outcomes.addAll(reader.apply(IntStream.range(usual, all).boxed().toList()));
            }
            return outcomes;
        }

        /** Returns the failure as a warning beside ranks that could be read, if a rank was lost by it. */
        public Optional<String> warning() {
            return Optional.ofNullable(failure)
                    .filter(cause -> !cause.isAboutOtherContent())
                    .map(cause -> cause.getMessage() + " Its rank is treated as absent.");
        }
    }
}
