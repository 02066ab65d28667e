package dev.rankscope.core;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cheap handle on the ranks of one job. Thread-safe.
 *
 * <p>Nothing is read until an analysis asks. Ranks are then read in parallel and kept, so later analyses that need no
 * more read nothing. An interrupted call throws {@link CancellationException} and leaves the flag set.
 */
public final class Profile {
    private final Shared shared;
    private final Workers workers;

    /** Reads every capture of a profile. */
    private interface Loader {
        List<Capture.Outcome> load(Needs needs, Workers workers);
    }

    /** What the copies of one handle have in common. */
    private static final class Shared {
        final String name;
        final Loader loader;
        final ReentrantLock lock = new ReentrantLock();
        final Map<Class<?>, Object> derived = new HashMap<>();
        Needs needs = Needs.of();

        @Nullable
        Ranks ranks;

        Shared(String name, Loader loader) {
            this.name = name;
            this.loader = loader;
        }
    }

    private Profile(Shared shared, Workers workers) {
        this.shared = shared;
        this.workers = workers;
    }

    /**
     * Opens a profiler's output folder, whose ranks may lie at any depth, or a single file.
     *
     * @throws InputException if no file there is named like a profile
     */
    public static Profile open(Path path) {
        List<Capture.Outcome> unlisted = new ArrayList<>();
        List<Capture> captures = Discovery.in(path, unlisted);
        Loader loader = (needs, workers) -> ImmutableList.<Capture.Outcome>builder()
                .addAll(workers.map(
                        "Reading ranks", captures.size(), i -> captures.get(i).read(needs)))
                .addAll(unlisted)
                .build();
        return new Profile(new Shared(path.toString(), loader), Workers.DEFAULT);
    }

    /** Opens a folder or file, as {@link #open(Path)} does. */
    public static Profile open(String path) {
        return open(Path.of(path));
    }

    /** Returns a profile whose captures are read elsewhere, on a cluster for example, whenever more is needed. */
    public static Profile from(String name, Function<Needs, List<Capture.Outcome>> reader) {
        return new Profile(new Shared(name, (needs, workers) -> reader.apply(needs)), Workers.DEFAULT);
    }

    /** Starts a profile that takes its events from memory. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a handle that borrows its helper threads from an executor. The calling thread works too. */
    public Profile executor(Executor executor) {
        return new Profile(shared, workers.on(executor));
    }

    /** Returns a handle that reports how far reading has come. */
    public Profile progress(Progress listener) {
        return new Profile(shared, workers.reportingTo(listener));
    }

    /**
     * Returns the ranks with at least what is asked for. To serve several analyses in one pass over the files, ask
     * for the sum of their needs first.
     *
     * @throws InputException if no rank is readable, or if they come from different jobs
     */
    public Ranks load(Needs needs) {
        return derive(Ranks.class, needs, ranks -> ranks);
    }

    /** Returns the one value of a type that analyses compute from the loaded ranks, and keeps it beside them. */
    public <T> T derive(Class<T> type, Needs needs, Function<Ranks, T> compute) {
        try {
            shared.lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted");
        }
        try {
            if (shared.ranks == null || !shared.needs.covers(needs)) {
                Needs both = shared.needs.and(needs);
                shared.ranks = null; // Two copies of a large profile may not fit.
                shared.derived.clear();
                shared.ranks = Ranks.of(shared.name, shared.loader.load(both, workers));
                shared.needs = both;
            }
            Object value = shared.derived.get(type);
            if (value == null) {
                value = compute.apply(shared.ranks);
                shared.derived.put(type, value);
            }
            return type.cast(value);
        } finally {
            shared.lock.unlock();
        }
    }

    /** Computes a value for each number from 0 to {@code count - 1} on this handle's threads. For analyses. */
    public <T> ImmutableList<T> inParallel(int count, IntFunction<T> task) {
        return workers.map(count, task);
    }

    @Override
    public String toString() {
        return "Profile of " + shared.name;
    }

    /** Takes events from memory. Not thread-safe, but different ranks may be filled by different threads. */
    public static final class Builder {
        private final Map<Integer, RankRecorder> recorders = new TreeMap<>();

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
            var ranks = recorders.values().stream().map(RankRecorder::build).collect(toImmutableList());
            List<Capture.Outcome> outcomes = List.of(new Capture.Outcome(ranks, null));
            return from(Text.count(ranks.size(), "rank") + " in memory", needs -> outcomes);
        }
    }
}
