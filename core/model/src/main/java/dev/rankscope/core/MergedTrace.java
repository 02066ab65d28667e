package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.StepRange;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;

/**
 * Chosen ranks and steps in one trace for Perfetto, on one aligned clock. Immutable: each option returns a new value.
 *
 * <pre>{@code
 * MergedTrace.of(profile).ranks(4, 5).steps(10, 11).write("trace.json.gz")
 * }</pre>
 *
 * <p>It has each rank's steps, calls, streams and host threads, and an arrow from the last rank to arrive in a
 * collective to each other member. Ranks are read and written one at a time.
 */
public final class MergedTrace {
    private final Profile profile;
    private final ImmutableSortedSet<Integer> ranks;
    private final StepRange steps;
    private final ImmutableListMultimap<Integer, ExtraTrack> tracks;

    /**
     * A slice of a track of your own, in epoch nanoseconds on its rank's clock.
     *
     * @param launch when the host issued it, which decides its step; work on a device can start steps later
     */
    public record Span(String name, long start, long end, long launch) {
        /** Makes a span that belongs to the step in which it starts. */
        public Span(String name, long start, long end) {
            this(name, start, end, start);
        }

        /** Refuses a span that ends before it starts. */
        public Span {
            checkArgument(start <= end, "%s ends before it starts", name);
        }
    }

    record ExtraTrack(String name, ImmutableList<Span> spans) {}

    private MergedTrace(
            Profile profile,
            ImmutableSortedSet<Integer> ranks,
            StepRange steps,
            ImmutableListMultimap<Integer, ExtraTrack> tracks) {
        this.profile = profile;
        this.ranks = ranks;
        this.steps = steps;
        this.tracks = tracks;
    }

    /** Starts a trace of all ranks and steps. Viewers cope with a few hundred megabytes, so choose some. */
    public static MergedTrace of(Profile profile) {
        return new MergedTrace(profile, ImmutableSortedSet.of(), StepRange.ALL, ImmutableListMultimap.of());
    }

    /** Keeps these ranks. */
    public MergedTrace ranks(int... chosen) {
        return ranks(Ints.asList(chosen));
    }

    /** Keeps these ranks. */
    public MergedTrace ranks(Collection<Integer> chosen) {
        checkArgument(!chosen.isEmpty(), "Name at least one rank");
        return new MergedTrace(profile, ImmutableSortedSet.copyOf(chosen), steps, tracks);
    }

    /** Keeps these steps, both included, with the device work that they launched. */
    public MergedTrace steps(int first, int last) {
        return new MergedTrace(profile, ranks, StepRange.of(first, last), tracks);
    }

    /** Adds a track to a rank. It is left out if the rank is. */
    public MergedTrace track(int rank, String name, Collection<Span> spans) {
        return new MergedTrace(
                profile,
                ranks,
                steps,
                ImmutableListMultimap.<Integer, ExtraTrack>builder()
                        .putAll(tracks)
                        .put(rank, new ExtraTrack(name, ImmutableList.copyOf(spans)))
                        .build());
    }

    /**
     * Returns what the trace will hold, with the profile's warnings and inputs.
     *
     * @throws IllegalArgumentException if the profile lacks a chosen rank, or all chosen steps
     */
    public Result describe() {
        return AnalysisContext.run(profile, context -> merge(context).describe());
    }

    private TraceMerge merge(AnalysisContext context) {
        return new TraceMerge(context, ranks, steps, tracks);
    }

    /** Streams the trace as JSON. The writer stays open. */
    public void write(Writer out) throws IOException {
        Optional<IOException> failure = AnalysisContext.run(profile, context -> {
            try {
                merge(context).write(out);
                return Optional.empty();
            } catch (IOException e) {
                return Optional.of(e);
            }
        });
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /**
     * Writes the trace, gzipped if the name ends in {@code .gz}, and returns its path. An existing file is replaced.
     *
     * @throws InputException if the file is one of the profile's
     * @throws IllegalArgumentException if the profile lacks a chosen rank, or all chosen steps
     */
    @CanIgnoreReturnValue
    public Path write(Path file) {
        return AtomicFile.write(file, describe().inputs(), this::write);
    }

    /** Writes the trace, as {@link #write(Path)} does. */
    @CanIgnoreReturnValue
    public Path write(String file) {
        return write(Path.of(file));
    }

    @Override
    public String toString() {
        return "A trace of " + (ranks.isEmpty() ? "all ranks" : Text.numbered("rank", ranks)) + " in " + steps + " of "
                + profile + ". Call write(file).";
    }
}
