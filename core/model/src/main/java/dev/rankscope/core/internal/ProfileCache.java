package dev.rankscope.core.internal;

import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.Ranks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The loaded ranks of a profile and what was derived from them. The copies of one handle share it. Thread-safe. */
public final class ProfileCache {
    /** Reads every capture of a profile. */
    public interface Loader {
        List<Capture.Outcome> load(Needs needs, AnalysisContext context);
    }

    private final String name;
    private final Loader loader;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Class<?>, Object> derived = new HashMap<>();
    private Needs loaded = Needs.of();
    private @Nullable Ranks ranks;

    public ProfileCache(String name, Loader loader) {
        this.name = name;
        this.loader = loader;
    }

    public String name() {
        return name;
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
                ranks = Ranks.of(name, loader.load(both, context));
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
