package dev.rankscope.core.internal;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.Lists;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.CaptureSource;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.data.Reading;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The loaded ranks of a profile and what was derived from them. The copies of one handle share it. Thread-safe. */
public final class ProfileCache {
    private final String name;
    private final int captures;
    private final int reserves;
    private final CaptureSource source;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Class<?>, Object> derived = new HashMap<>();
    private Needs loaded = Needs.of();
    private @Nullable Ranks ranks;

    public ProfileCache(String name, int captures, int reserves, CaptureSource source) {
        this.reserves = reserves;
        this.name = name;
        this.captures = captures;
        this.source = source;
    }

    public String name() {
        return name;
    }

    /** Returns the cache of the same captures, with some kernels taken for the calls that a function gives for their names. */
    public ProfileCache withCommunication(Function<String, Optional<CallKind>> kernels) {
        return new ProfileCache(
                name,
                captures,
                reserves,
                (chosen, needs, reading) -> Lists.transform(
                        source.read(
                                chosen,
                                needs.and(needs.has(Needs.Part.DEVICE_USE) ? Needs.ALL : Needs.of(Needs.Part.KERNELS)),
                                reading),
                        outcome -> new Capture.Outcome(
                                outcome.ranks().stream()
                                        .map(rank -> rank.withCommunication(kernels, needs))
                                        .collect(toImmutableList()),
                                outcome.failure(),
                                outcome.files())));
    }

    RankData reread(Ranks loadedRanks, int rank, Needs needs, Workers workers) {
        Reading reading = lend(
                workers, part -> loadedRanks.sources(rank).stream().anyMatch(named -> named.contains(Text.line(part))));
        return loadedRanks.reread(rank, chosen -> List.copyOf(source.read(chosen, needs, reading)));
    }

    private static Reading lend(Workers workers, Predicate<String> wanted) {
        return new Reading() {
            @Override
            public <T> List<T> map(int count, IntFunction<T> task) {
                return workers.map(count, task);
            }

            @Override
            public boolean hasIdleThread() {
                return workers.hasIdleHelper();
            }

            @Override
            public boolean wants(String part) {
                return wanted.test(part);
            }
        };
    }

    <T> T derive(Class<T> type, Needs needs, AnalysisContext context, Function<Ranks, T> compute) {
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted");
        }
        try {
            if (ranks == null || !loaded.covers(needs)) {
                Needs both = loaded.and(needs);
                ranks = null; // Two copies of a large profile may not fit.
                derived.clear();
                Workers workers = context.workers();
                ranks = Ranks.of(
                        name,
                        Capture.Outcome.ofAll(
                                captures,
                                captures + reserves,
                                chosen -> workers.map(
                                        context.progress(),
                                        "Reading ranks",
                                        chosen.size(),
                                        source.read(chosen, both, lend(workers, part -> true))::get)));
                loaded = both;
            }
            Object value = derived.get(type);
            if (value == null) {
                value = compute.apply(ranks);
                derived.put(type, value);
            }
            return type.cast(value);
        } finally {
            lock.unlock();
        }
    }
}
