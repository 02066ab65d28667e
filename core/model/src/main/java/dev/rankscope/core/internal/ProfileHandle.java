package dev.rankscope.core.internal;

/** The part of a profile that analyses reach through {@link AnalysisContext}, and that its users do not see. */
public abstract class ProfileHandle {
    protected final ProfileCache cache;
    protected final Threading threading;

    protected ProfileHandle(ProfileCache cache, Threading threading) {
        this.cache = cache;
        this.threading = threading;
    }
}
