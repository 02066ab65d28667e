package dev.rankscope.collectives.measure;

import dev.rankscope.core.internal.Quantile;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Robust statistics on samples in which NaN stands for a missing value. */
public final class Samples {
    /** Turns a median absolute deviation into a normal one. */
    public static final double MAD_TO_SIGMA = 1.4826;

    /** The distance between the quartiles of a normal distribution, in deviations. */
    static final double QUARTILES_TO_SIGMA = 1.349;

    private Samples() {}

    /** Returns how many values are not missing. */
    public static int count(double[] values) {
        int count = 0;
        for (double value : values) {
            count += Double.isNaN(value) ? 0 : 1;
        }
        return count;
    }

    /** Returns the values that are not missing, ascending. */
    public static double[] sorted(double[] values) {
        double[] sorted = known(values);
        Arrays.sort(sorted);
        return sorted;
    }

    public static double[] of(int count, IntToDoubleFunction value) {
        double[] values = new double[count];
        Arrays.setAll(values, value);
        return values;
    }

    /** Returns a {@link Quantile}, or NaN for an empty sample. */
    public static double quantile(double[] values, double q) {
        double[] known = known(values);
        return known.length == 0 ? Double.NaN : Quantile.of(known, q);
    }

    public static double median(double[] values) {
        return quantile(values, 0.5);
    }

    /** Returns the lower of the two middle values. Of two stages or groups, the faster is then the reference. */
    public static double lowerMedian(double[] values) {
        double[] sorted = sorted(values);
        return sorted.length == 0 ? Double.NaN : sorted[(sorted.length - 1) / 2];
    }

    private static double[] known(double[] values) {
        double[] known = new double[count(values)];
        int next = 0;
        for (double value : values) {
            if (!Double.isNaN(value)) {
                known[next++] = value;
            }
        }
        return known;
    }

    public static double mean(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += Double.isNaN(value) ? 0 : value;
        }
        return sum / count(values);
    }

    /** Returns the mean without a share of the values at each end. */
    public static double trimmedMean(double[] values, double share) {
        double[] sorted = sorted(values);
        int cut = Math.max(0, Math.min((int) (share * sorted.length), (sorted.length - 1) / 2));
        double sum = 0;
        for (int i = cut; i < sorted.length - cut; i++) {
            sum += sorted[i];
        }
        return sum / (sorted.length - 2 * cut);
    }

    /** Returns the value that Student's t exceeds with probability {@code tail}. */
    public static double critical(double tail, int degrees) {
        double low = 0;
        double high = Math.PI / 2;
        int capped = Math.max(1, Math.min(degrees, 200));
        for (int round = 0; round < 40; round++) {
            double angle = (low + high) / 2;
            boolean beyond = (1 - within(angle, capped)) / 2 < tail;
            high = beyond ? angle : high;
            low = beyond ? low : angle;
        }
        return Math.sqrt(capped) * Math.tan(low);
    }

    /** Returns P(|t| &lt; sqrt(degrees) tan(angle)), by the finite series for whole degrees of freedom. */
    private static double within(double angle, int degrees) {
        double cos = Math.cos(angle);
        double term = degrees % 2 == 0 ? 1 : cos;
        double sum = 0;
        for (int power = degrees % 2; power <= degrees - 2; power += 2) {
            sum += term;
            term *= cos * cos * (power + 1) / (power + 2);
        }
        return degrees % 2 == 0 ? Math.sin(angle) * sum : 2 / Math.PI * (angle + Math.sin(angle) * sum);
    }

    /** Returns the chance of at least {@code hits} successes in so many trials. */
    public static double binomialTail(int hits, int trials, double chance) {
        double log = trials * Math.log1p(-chance);
        double tail = 0;
        for (int k = 0; k <= trials; k++) {
            tail += k >= hits ? Math.exp(log) : 0;
            log += Math.log((trials - k) / (k + 1.0) * chance / (1 - chance));
        }
        return tail;
    }
}
