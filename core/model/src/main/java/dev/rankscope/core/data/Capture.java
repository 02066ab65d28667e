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
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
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

    /** Shares files out among the formats, by name alone. */
    public static ImmutableList<Capture> among(Collection<Path> files) {
        Set<Path> unclaimed = new TreeSet<>(files);
        ImmutableList.Builder<Capture> captures = ImmutableList.builder();
        for (ProfileFormat format : formats()) {
            for (List<Path> found : format.find(List.copyOf(unclaimed))) {
                captures.add(new Capture(format, ImmutableList.copyOf(found)));
                found.forEach(unclaimed::remove);
            }
        }
        return captures.build();
    }

    /**
     * Reads the capture. Bad input is part of the outcome, since other ranks may still be good.
     *
     * @param root the folder or file that was opened; messages name files from there, since reports are passed on
     */
    public Outcome read(Needs needs, Path root) {
        try {
            List<RankData> ranks = format.read(files, needs);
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
                new InputException(relative(String.valueOf(failure.getMessage()), root), failure),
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
    }
}
