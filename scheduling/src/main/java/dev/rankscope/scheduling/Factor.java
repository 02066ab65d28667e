package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import dev.rankscope.scheduling.engine.Age;
import dev.rankscope.scheduling.engine.FixedOrder;
import dev.rankscope.scheduling.engine.QueueFactor;
import dev.rankscope.scheduling.engine.UserFactor;
import java.time.Duration;
import java.util.Map;

/**
 * One named term of a {@link Priority}. The built-in ones lie between 0 and 1; sums and maxima range over the waiting
 * jobs.
 */
public record Factor(String name, QueueOrder value) {
    /** 1 - c / max c, for the jobs c that the user has submitted. */
    public static final Factor FEW_SUBMISSIONS = new Factor("fewSubmissions", UserFactor.fewSubmissions());

    /** u / (1 + sum of u), for the user's wall seconds so far. Fair share needs a negative weight. */
    public static final Factor TIME_USED = new Factor("timeUsed", UserFactor.timeUsed());

    /** 1 - s / (1 + max s), for the submit time s. */
    public static final Factor EARLY_SUBMIT = new Factor("earlySubmit", QueueFactor.EARLY_SUBMIT);

    /** b / (1 + sum of b), for the times b that the job was overtaken. */
    public static final Factor OVERTAKEN = new Factor("overtaken", QueueFactor.OVERTAKEN);

    /** 1 - g / max g, for the gap g between the job's size and the free processors. */
    public static final Factor FIT = new Factor("fit", QueueFactor.FIT);

    /** w / (1 + sum of w), for the wait w. */
    public static final Factor WAIT = new Factor("wait", QueueFactor.WAIT);

    /** Falls evenly with the logarithm of the estimate: by 0.1 for each factor of five, from 1 at one second. */
    public static final Factor SHORT_ESTIMATE =
            new Factor("shortEstimate", new FixedOrder((work, job) -> falling((double) work.estimate[job])));

    /** As {@link #SHORT_ESTIMATE}, for the estimate times the job's share of the machine. */
    public static final Factor SMALL_AREA = new Factor(
            "smallArea",
            new FixedOrder((work, job) -> falling((double) work.estimate[job] * work.size[job] / work.capacity)));

    /** The job's share of the machine. */
    public static final Factor SIZE =
            new Factor("size", new FixedOrder((work, job) -> (double) work.size[job] / work.capacity));

    /** Returns r / (1 + sum of r), for the user's rank r, which is 1 unless given. */
    public static Factor userRank(Map<String, Integer> ranks) {
        checkArgument(ranks.values().stream().allMatch(rank -> rank >= 0), "Ranks must not be negative: %s", ranks);
        return new Factor("userRank", UserFactor.rank(ImmutableMap.copyOf(ranks)));
    }

    /** Returns the wait as a share of the time at which it stops counting. */
    public static Factor age(Duration saturation) {
        checkArgument(saturation.toSeconds() > 0, "saturation must be at least a second: %s", saturation);
        return new Factor("age", new Age(saturation.toSeconds()));
    }

    /** Returns Slurm's classic fair share among equal users: 1 for one who used nothing, 0.5 for exactly their share. */
    public static Factor fairShare(Duration halfLife) {
        checkArgument(halfLife.toSeconds() > 0, "halfLife must be at least a second: %s", halfLife);
        return new Factor("fairShare", UserFactor.fairShare(halfLife.toSeconds()));
    }

    /** Returns the level of the job's quality of service, or 0 if it is not listed. */
    public static Factor qos(Map<String, Double> levels) {
        ImmutableMap<String, Double> given = ImmutableMap.copyOf(levels);
        return new Factor(
                "qos",
                new FixedOrder((work, job) ->
                        requireNonNullElse(given.get(work.jobs.get(job).qos().orElse("")), 0.0)));
    }

    @Override
    public String toString() {
        return name;
    }

    private static double falling(double seconds) {
        return Math.max(0, 1 - Math.log(Math.max(1, seconds)) / (10 * Math.log(5)));
    }
}
