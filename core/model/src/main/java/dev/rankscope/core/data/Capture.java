package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Workers;
import java.io.IOException;
import java.io.Serializable;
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

    /** Reads the capture. Bad input is part of the outcome, since other ranks may still be good. */
    public Outcome read(Needs needs) {
        try {
            return new Outcome(ImmutableList.copyOf(format.read(files, needs)), null);
        } catch (IOException e) {
            Workers.checkInterrupted();
            return new Outcome(ImmutableList.of(), InputException.unreadable(files.get(0), e));
        } catch (InputException e) {
            return new Outcome(ImmutableList.of(), e);
        }
    }

    /** The ranks of one capture, or why there are none. Stray files give neither. */
    public record Outcome(
            ImmutableList<RankData> ranks, @Nullable InputException failure) implements Serializable {}
}
