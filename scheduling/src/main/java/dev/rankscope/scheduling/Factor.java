package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.scheduling.engine.FixedOrder;
import dev.rankscope.scheduling.engine.QueueState;
import java.time.Duration;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;

/**
 * One named term of a {@link Priority}. The built-in ones lie between 0 and 1; sums and maxima range over the waiting
 * jobs.
 */
public record Factor(String name, QueueOrder value) {
    /** 1 - c / max c, for the jobs c that the user has submitted. */
    public static final Factor FEW_SUBMISSIONS = relative("fewSubmissions", (queue, values) -> {
        fill(queue, values, queue::userSubmissions);
        belowMaximum(queue, values, 0);
    });

    /** u / (1 + sum of u), for the user's wall seconds so far. Fair share needs a negative weight. */
    public static final Factor TIME_USED =
            relative("timeUsed", (queue, values) -> shareOfSum(queue, values, fill(queue, values, queue::userSeconds)));

    /** 1 - s / (1 + max s), for the submit time s. */
    public static final Factor EARLY_SUBMIT = relative("earlySubmit", (queue, values) -> {
        fill(queue, values, queue::submit);
        belowMaximum(queue, values, 1);
    });

    /** b / (1 + sum of b), for the times b that the job was overtaken. */
    public static final Factor OVERTAKEN =
            relative("overtaken", (queue, values) -> shareOfSum(queue, values, fill(queue, values, queue::overtaken)));

    /** 1 - g / max g, for the gap g between the job's size and the free processors. */
    public static final Factor FIT = relative("fit", (queue, values) -> {
        fill(queue, values, job -> Math.abs(queue.size(job) - queue.free()));
        belowMaximum(queue, values, 0);
    });

    /** w / (1 + sum of w), for the wait w. */
    public static final Factor WAIT =
            relative("wait", (queue, values) -> shareOfSum(queue, values, fill(queue, values, queue::waited)));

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
        ImmutableMap<String, Integer> given = ImmutableMap.copyOf(ranks);
        return relative(
                "userRank",
                (queue, values) -> shareOfSum(
                        queue,
                        values,
                        fill(
                                queue,
                                values,
                                job -> given.isEmpty()
                                        ? 1
                                        : requireNonNullElse(
                                                given.get(queue.job(job).user().orElse("")), 1))));
    }

    /** Returns the wait as a share of the time at which it stops counting. */
    public static Factor age(Duration saturation) {
        checkArgument(saturation.toSeconds() > 0, "saturation must be at least a second: %s", saturation);
        return new Factor("age", (queue, job) -> Math.min(1, (double) queue.waited(job) / saturation.toSeconds()));
    }

    /** Returns Slurm's classic fair share among equal users: 1 for one who used nothing, 0.5 for exactly their share. */
    public static Factor fairShare(Duration halfLife) {
        checkArgument(halfLife.toSeconds() > 0, "halfLife must be at least a second: %s", halfLife);
        return relative("fairShare", (queue, values) -> {
            for (int job = 0; job < queue.count(); job++) {
                int earlier = ((QueueState) queue).earlierOfUser(job);
                values[job] =
                        earlier < job ? values[earlier] : Math.pow(2, -queue.userShare(job, halfLife) * queue.users());
            }
        });
    }

    /** Returns the level of the job's quality of service, or 0 if it is not listed. */
    public static Factor qos(Map<String, Double> levels) {
        ImmutableMap<String, Double> given = ImmutableMap.copyOf(levels);
        return new Factor(
                "qos",
                (queue, job) ->
                        requireNonNullElse(given.get(queue.job(job).qos().orElse("")), 0.0));
    }

    @Override
    public String toString() {
        return name;
    }

    private static double falling(double seconds) {
        return Math.max(0, 1 - Math.log(Math.max(1, seconds)) / (10 * Math.log(5)));
    }

    private static Factor relative(String name, BiConsumer<Backlog, double[]> all) {
        return new Factor(name, new QueueOrder() {
            @Override
            public double score(Backlog queue, int job) {
                double[] values = new double[queue.count()];
                scoreAll(queue, values);
                return values[job];
            }

            @Override
            public void scoreAll(Backlog queue, double[] scores) {
                all.accept(queue, scores);
            }
        });
    }

    /** Returns the exact sum, so that ties come out the same everywhere. */
    @CanIgnoreReturnValue
    private static long fill(Backlog queue, double[] values, IntToLongFunction quantity) {
        long sum = 0;
        for (int job = 0; job < queue.count(); job++) {
            long value = quantity.applyAsLong(job);
            values[job] = (double) value;
            sum += value;
        }
        return sum;
    }

    private static void shareOfSum(Backlog queue, double[] values, long sum) {
        for (int job = 0; job < queue.count(); job++) {
            values[job] /= (double) (1 + sum);
        }
    }

    private static void belowMaximum(Backlog queue, double[] values, int plus) {
        double most = 0;
        for (int job = 0; job < queue.count(); job++) {
            most = values[job] > most ? values[job] : most;
        }
        for (int job = 0; job < queue.count(); job++) {
            values[job] = most + plus == 0 ? 1 : 1 - values[job] / (most + plus);
        }
    }
}
