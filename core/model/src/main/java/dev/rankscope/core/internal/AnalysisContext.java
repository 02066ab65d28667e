package dev.rankscope.core.internal;

import dev.rankscope.core.Progress;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What one call of an analysis works with: a profile's data, and one set of threads that ends with the call. */
public final class AnalysisContext {
    private final ProfileCache cache;
    private final Progress progress;
    private final Workers workers;

    private AnalysisContext(ProfileCache cache, Progress progress, Workers workers) {
        this.cache = cache;
        this.progress = progress;
        this.workers = workers;
    }

    public static <T> T run(ProfileHandle profile, Function<AnalysisContext, T> call) {
        try (Workers workers = profile.threading.open()) {
            return call.apply(new AnalysisContext(profile.cache, profile.threading.progress(), workers));
        }
    }

    /** Returns the context of another profile, such as a baseline, on the same threads. */
    public AnalysisContext on(ProfileHandle other) {
        return new AnalysisContext(other.cache, other.threading.progress(), workers);
    }

    /** Returns another reading of the same profile, with some kernels as communication. It is read when it is first used. */
    public ProfileCache withCommunication(Map<String, CallKind> kernels) {
        return cache.withCommunication(name -> Optional.ofNullable(kernels.get(name)));
    }

    public AnalysisContext on(ProfileCache other) {
        return new AnalysisContext(other, progress, workers);
    }

    /** Returns the profile's name, such as its folder. */
    public String source() {
        return cache.name();
    }

    public Workers workers() {
        return workers;
    }

    public Progress progress() {
        return progress;
    }

    public Ranks load(Needs needs) {
        return derive(Ranks.class, needs, ranks -> ranks);
    }

    /** Reads one global rank in more detail, without keeping it or reading the others again. */
    public RankData read(int rank, Needs needs) {
        return cache.reread(load(Needs.of(Needs.Part.CALLS)), rank, needs, workers);
    }

    /** Returns the one value of a type that is computed from the loaded ranks, and keeps it beside them. */
    public <T> T derive(Class<T> type, Needs needs, Function<Ranks, T> compute) {
        return cache.derive(type, needs, this, compute);
    }
}
