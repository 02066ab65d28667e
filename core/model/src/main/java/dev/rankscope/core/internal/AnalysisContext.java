package dev.rankscope.core.internal;

import dev.rankscope.core.Progress;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import java.util.function.Function;

/** What one call of an analysis works with: a profile's data, and one set of threads that ends with the call. */
public final class AnalysisContext {
    private final ProfileHandle profile;
    private final Workers workers;

    private AnalysisContext(ProfileHandle profile, Workers workers) {
        this.profile = profile;
        this.workers = workers;
    }

    public static <T> T run(ProfileHandle profile, Function<AnalysisContext, T> call) {
        try (Workers workers = profile.threading.open()) {
            return call.apply(new AnalysisContext(profile, workers));
        }
    }

    /** Returns the context of another profile, such as a baseline, on the same threads. */
    public AnalysisContext on(ProfileHandle other) {
        return new AnalysisContext(other, workers);
    }

    public Workers workers() {
        return workers;
    }

    public Progress progress() {
        return profile.threading.progress();
    }

    public Ranks load(Needs needs) {
        return derive(Ranks.class, needs, ranks -> ranks);
    }

    /** Reads one global rank in more detail, without keeping it or reading the others again. */
    public RankData read(int rank, Needs needs) {
        return profile.cache.reread(load(Needs.of()), rank, needs);
    }

    /** Returns the one value of a type that is computed from the loaded ranks, and keeps it beside them. */
    public <T> T derive(Class<T> type, Needs needs, Function<Ranks, T> compute) {
        return profile.cache.derive(type, needs, this, compute);
    }
}
