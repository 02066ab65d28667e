package dev.rankscope.collectives;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.collectives.explain.Diagnoser;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.vote.VoteCount;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.StepRange;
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
    public static final Needs NEEDS = Evidence.NEEDS;

    /** Healthy devices of one model differ by up to about 2%. */
    private static final double DEFAULT_SHARE = 0.03;

    private final Profile profile;
    private final StepRange range;
    private final double minimumShare;
    private final Optional<Profile> baseline;

    private SlowRanks(Profile profile, StepRange range, double minimumShare, Optional<Profile> baseline) {
        this.profile = profile;
        this.range = range;
        this.minimumShare = minimumShare;
        this.baseline = baseline;
    }

    /** Starts a query on all steps of a profile. */
    public static SlowRanks in(Profile profile) {
        return new SlowRanks(profile, StepRange.ALL, DEFAULT_SHARE, Optional.empty());
    }

    /** Keeps these steps, both included. */
    public SlowRanks steps(int first, int last) {
        return new SlowRanks(profile, StepRange.of(first, last), minimumShare, baseline);
    }

    /** Sets how much slower than its peers a rank must be to count; 0.03 by default. */
    public SlowRanks slowerBy(double share) {
        checkArgument(share > 0 && share <= 10, "share must be above 0, such as 0.05 for 5%: %s", share);
        return new SlowRanks(profile, range, share, baseline);
    }

    /** Makes the diagnosis compare with all steps of a good run, which shows a slowdown that every rank shares. */
    public SlowRanks against(Profile goodRun) {
        return new SlowRanks(profile, range, minimumShare, Optional.of(goodRun));
    }

    /** Runs msprof-analyze's vote: Dixon's test up to 100 members, three sigma above. */
    public Vote vote() {
        return AnalysisContext.run(
                profile, context -> new Vote(VoteCount.in(context.workers(), AlignedJob.of(context), range)));
    }

    /** Judges each rank by its own work against its peers', and prices each finding by replay. Close to linear time. */
    public Diagnosis diagnose() {
        return AnalysisContext.run(
                profile,
                context -> new Diagnosis(Diagnoser.diagnose(
                        context.workers(), new Evidence(context, range, minimumShare, baseline.map(context::on)))));
    }

    @Override
    public String toString() {
        return "Slow ranks in " + range + " of " + profile + ", from " + Text.percent(minimumShare) + " slower"
                + baseline.map(good -> ", against " + good).orElse("") + ". Call diagnose() or vote().";
    }
}
