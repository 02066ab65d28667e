package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.CaptureSource;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.ProfileCache;
import dev.rankscope.core.internal.ProfileHandle;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Threading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/**
 * A cheap handle on the ranks of one job. Thread-safe.
 *
 * <p>Nothing is read until an analysis asks. Ranks are then read in parallel and kept, so later analyses that need no
 * more read nothing. An interrupted call throws {@link CancellationException} and leaves the flag set.
 */
@SuppressWarnings("exports") // The superclass has no public member.
public final class Profile extends ProfileHandle {
    private Profile(ProfileCache cache, Threading threading) {
        super(cache, threading);
    }

    /**
     * Opens a profiler's output folder, whose ranks may lie at any depth, a single file, or an archive.
     *
     * @throws InputException if no file there can be a profile
     */
    public static Profile open(Path path) {
        List<Capture.Outcome> unlisted = new ArrayList<>();
        Capture.Found found = Discovery.in(path, unlisted);
        int first = unlisted.size();
        return from(
                path.toString(),
                first + found.usual(),
                found.captures().size() - found.usual(),
                (chosen, needs, reading) -> Lists.transform(
                        chosen,
                        i -> i < first
                                ? unlisted.get(i)
                                : found.captures().get(i - first).read(needs, path, reading)));
    }

    /** Opens a folder or file, as {@link #open(Path)} does. */
    public static Profile open(String path) {
        return open(Path.of(path));
    }

    /** Returns a profile of so many captures, which a source of your own reads. */
    public static Profile from(String name, int captures, CaptureSource source) {
        return from(name, captures, 0, source);
    }

    /** Returns a profile whose captures are followed by reserves, which are read only if those hold no rank. */
    public static Profile from(String name, int captures, int reserves, CaptureSource source) {
        return new Profile(new ProfileCache(name, captures, reserves, source), Threading.DEFAULT);
    }

    /** Starts a profile that takes its events from memory. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a handle that borrows its helper threads from an executor. The calling thread works too. */
    public Profile executor(Executor executor) {
        return new Profile(cache, threading.on(executor));
    }

    /** Returns a handle whose calls use at most so many threads, the caller's included. The default is one for each processor. */
    public Profile parallelism(int threads) {
        return new Profile(cache, threading.limitedTo(threads));
    }

    /** Returns a handle that reports how far reading has come. */
    public Profile progress(Progress listener) {
        return new Profile(cache, threading.reportingTo(listener));
    }

    /**
     * Returns a profile in which further kernels count as communication: those with a match of one of these regular
     * expressions anywhere in their name. The usual libraries are known without it. The files are read anew.
     */
    public Profile communicationKernels(String... patterns) {
        List<Pattern> compiled = Arrays.stream(patterns).map(Pattern::compile).toList();
        return new Profile(
                cache.withCommunication(name -> compiled.stream()
                                .anyMatch(pattern -> pattern.matcher(name).find())
                        ? Optional.of(CommunicationNames.kindOf(name))
                        : Optional.empty()),
                threading);
    }

    /**
     * Returns the ranks with at least what is asked for. To serve several analyses in one pass over the files, ask
     * for the sum of their needs first.
     *
     * @throws InputException if no rank is readable, or if they come from different jobs
     */
    public Ranks load(Needs needs) {
        return AnalysisContext.run(this, context -> context.load(needs));
    }

    /**
     * Returns everything that was recorded of one rank: kernels, copies, calls, and host slices with their parents. Once
     * the profile has been analysed, only that rank's files are read. The profile does not keep the result.
     *
     * @throws IllegalArgumentException if the profile has no such rank
     */
    public RankData timeline(int rank) {
        return AnalysisContext.run(this, context -> context.read(rank, Needs.ALL));
    }

    @Override
    public String toString() {
        return "Profile of " + Text.line(cache.name());
    }

    /** Takes events from memory. Different threads may fill different ranks; build once they have all finished. */
    public static final class Builder {
        private final Map<Integer, RankRecorder> recorders = new ConcurrentSkipListMap<>();

        private Builder() {}

        /** Returns the recorder of a rank, the same one each time. */
        public RankRecorder rank(int rank) {
            checkArgument(rank >= 0, "rank must not be negative: %s", rank);
            return recorders.computeIfAbsent(
                    rank, number -> new RankRecorder("rank " + number, Needs.ALL).rank(number));
        }

        /** Returns a profile of the events so far. */
        public Profile build() {
            checkState(!recorders.isEmpty(), "A profile needs at least one rank");
            // The recorders may take further events, so the profile gets digests and not the recorders themselves.
            List<RankData> ranks =
                    recorders.values().stream().map(RankRecorder::build).toList();
            return from(
                    Text.count(ranks.size(), "rank") + " in memory",
                    ranks.size(),
                    (chosen, needs, reading) ->
                            Lists.transform(chosen, i -> Capture.Outcome.of(List.of(ranks.get(i)))));
        }
    }
}
