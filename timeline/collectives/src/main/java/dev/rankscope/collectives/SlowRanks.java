package dev.rankscope.collectives;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.internal.AnalysisContext;
import java.util.Optional;

/**
 * Finds the ranks that the others wait for. Immutable: each option returns a new query, and each verb does the work.
 *
 * <pre>{@code
 * SlowRanks.in(profile).steps(10, 20).diagnose().culprits()
 * }</pre>
 */
public final class SlowRanks {
    /** What {@link #diagnose} reads, which covers the vote and {@link CommStats} too. */
    public static final Needs NEEDS = Needs.of(Needs.Part.CALLS, Needs.Part.COMPUTE);

    private final Profile profile;
    private final Scope scope;
    private final double minimumShare;
    private final Optional<Profile> baseline;

    private SlowRanks(Profile profile, Scope scope, double minimumShare, Optional<Profile> baseline) {
        this.profile = profile;
        this.scope = scope;
        this.minimumShare = minimumShare;
        this.baseline = baseline;
    }

    /** Starts a query on all steps of a profile. */
    public static SlowRanks in(Profile profile) {
        return new SlowRanks(profile, Scope.ALL, 0.03, Optional.empty());
    }

    /** Keeps these steps, both included. */
    public SlowRanks steps(int first, int last) {
        return new SlowRanks(profile, scope.steps(first, last), minimumShare, baseline);
    }

    /** Sets how much slower than its peers a rank must be to count; 0.03 by default. */
    public SlowRanks slowerBy(double share) {
        checkArgument(share > 0 && share <= 10, "share must be above 0, such as 0.05 for 5%: %s", share);
        return new SlowRanks(profile, scope, share, baseline);
    }

    /** Makes the diagnosis compare with all steps of a good run, which shows a slowdown that every rank shares. */
    public SlowRanks against(Profile goodRun) {
        return new SlowRanks(profile, scope, minimumShare, Optional.of(goodRun));
    }

    /** Runs msprof-analyze's vote: Dixon's test up to 100 members, three sigma above. */
    public Vote vote() {
        return AnalysisContext.run(profile, context -> Vote.on(context, scope));
    }

    /** Judges each rank by its own work against its peers', and prices each finding by replay. Close to linear time. */
    public Diagnosis diagnose() {
        return AnalysisContext.run(profile, context -> new Diagnoser(context, scope, minimumShare).diagnose(baseline));
    }
}
