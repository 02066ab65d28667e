package dev.rankscope.breakdown;

import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.StepRange;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Says where the devices' time goes. Immutable: each option returns a new query, and each verb does the work.
 *
 * <pre>{@code
 * DeviceTime.of(profile).steps(10, 20).breakdown()
 * DeviceTime.of(profile).compare(5)
 * }</pre>
 */
public final class DeviceTime {
    /** What the verbs read, so that one pass over the files can serve several analyses. */
    public static final Needs NEEDS = Needs.of(Needs.Part.CALLS, Needs.Part.COMPUTE, Needs.Part.DEVICE_USE);

    private final Profile profile;
    private final StepRange range;

    private DeviceTime(Profile profile, StepRange range) {
        this.profile = profile;
        this.range = range;
    }

    /** Starts a query on the whole capture. */
    public static DeviceTime of(Profile profile) {
        return new DeviceTime(profile, StepRange.ALL);
    }

    /** Keeps these steps, both included. */
    public DeviceTime steps(int first, int last) {
        return new DeviceTime(profile, StepRange.of(first, last));
    }

    /** Splits each device's time, and reports what holds the whole job back. */
    public DeviceBreakdown breakdown() {
        return AnalysisContext.run(profile, context -> DeviceBreakdown.of(job(context), ranks(context, range)));
    }

    /**
     * Compares a rank with its peers, kernel by kernel and host operator by operator.
     *
     * @throws IllegalArgumentException if the profile has no such rank
     */
    public Comparison compare(int rank) {
        return AnalysisContext.run(profile, context -> Comparing.withPeers(job(context), ranks(context, range), rank));
    }

    /** Compares a typical rank with one of a good run, over all of that run's steps. Of a pipeline, it takes the stage that grew most. */
    public Comparison compare(Profile baseline) {
        return compare(OptionalInt.empty(), baseline);
    }

    /**
     * Compares a rank with itself in a good run.
     *
     * @throws IllegalArgumentException if either profile has no such rank
     */
    public Comparison compare(int rank, Profile baseline) {
        return compare(OptionalInt.of(rank), baseline);
    }

    private Comparison compare(OptionalInt rank, Profile baseline) {
        return AnalysisContext.run(
                profile,
                context -> Comparing.withBaseline(
                        job(context),
                        ranks(context, range),
                        job(context.on(baseline)),
                        ranks(context.on(baseline), StepRange.ALL),
                        rank));
    }

    private static AlignedJob job(AnalysisContext context) {
        context.load(NEEDS);
        return AlignedJob.of(context);
    }

    private static List<RankUse> ranks(AnalysisContext context, StepRange range) {
        AlignedJob job = job(context);
        if (!range.equals(StepRange.ALL)
                && IntStream.range(0, job.size())
                        .noneMatch(position -> IntStream.range(
                                        0, job.rank(position).steps().size())
                                .anyMatch(step -> range.contains(job.steps().number(position, step))))) {
            throw new InputException("The profile has none of " + range + "; "
                    + (job.rank(0).steps().isEmpty()
                            ? "it marks no steps."
                            : "it has "
                                    + Text.numbered(
                                            "step",
                                            IntStream.range(
                                                            0,
                                                            job.rank(0).steps().size())
                                                    .mapToObj(
                                                            step -> job.steps().number(0, step))
                                                    .toList())
                                    + "."));
        }
        return context.workers().map(job.size(), position -> new RankUse(job, position, range));
    }

    @Override
    public String toString() {
        return "Device time in " + range + " of " + profile + ". Call breakdown() or compare(rank).";
    }
}
