package dev.rankscope.core;

import java.util.Locale;

/** The one-word answer of an analysis. Later constants outrank earlier ones when results combine. */
public enum Verdict {
    /** The data could have shown a problem, and showed none. */
    HEALTHY,
    /** The data cannot tell. This never means healthy. */
    INCONCLUSIVE,
    /** There is at least one finding to act on. */
    PROBLEMS;

    /** Returns the name in lower case, as reports spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
