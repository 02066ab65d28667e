package dev.rankscope.collectives;

import dev.rankscope.core.Profile;

/** Finds the ranks that the others wait for. Immutable: each option returns a new query, and each verb does the work. */
public final class SlowRanks {
    private final Profile profile;
    private final Scope scope;

    private SlowRanks(Profile profile, Scope scope) {
        this.profile = profile;
        this.scope = scope;
    }

    /** Starts a query on all steps of a profile. */
    public static SlowRanks in(Profile profile) {
        return new SlowRanks(profile, Scope.ALL);
    }

    /** Keeps these steps, both included. */
    public SlowRanks steps(int first, int last) {
        return new SlowRanks(profile, scope.steps(first, last));
    }

    /** Runs msprof-analyze's vote: Dixon's test up to 100 members, three sigma above. */
    public Vote vote() {
        return Vote.on(profile, scope);
    }
}
