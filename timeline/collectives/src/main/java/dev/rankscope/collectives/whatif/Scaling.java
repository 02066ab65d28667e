package dev.rankscope.collectives.whatif;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;

/**
 * Factors on one rank's own time in one step. A block is the time before one of the step's calls, or after the last.
 *
 * @param busy the factors on its compute: one for each block, or one for all
 * @param rest those on the remainder
 */
record Scaling(ImmutableDoubleArray busy, ImmutableDoubleArray rest) {
    private static final ImmutableDoubleArray ONE = ImmutableDoubleArray.of(1);
    static final Scaling SAME = new Scaling(ONE, ONE);

    /** A factor that is no number changes nothing. */
    static Scaling of(double[] busy, double[] rest) {
        return new Scaling(usable(busy), usable(rest));
    }

    static Scaling of(double busy, double rest) {
        return of(new double[] {busy}, new double[] {rest});
    }

    /** Scales a rank's work, which is its kernels' time or, without kernels, all its own time. */
    static Scaling ofWork(StepTimes times, double... factors) {
        return of(factors, times.hasKernels() ? ONE.toArray() : factors);
    }

    private static ImmutableDoubleArray usable(double[] factors) {
        return ImmutableDoubleArray.copyOf(
                Samples.of(factors.length, i -> Double.isFinite(factors[i]) ? Math.max(0, factors[i]) : 1));
    }

    Scaling and(Scaling other) {
        return equals(SAME)
                ? other
                : other.equals(SAME) ? this : new Scaling(product(busy, other.busy), product(rest, other.rest));
    }

    private static ImmutableDoubleArray product(ImmutableDoubleArray one, ImmutableDoubleArray other) {
        return ImmutableDoubleArray.copyOf(
                Samples.of(Math.max(one.length(), other.length()), block -> at(one, block) * at(other, block)));
    }

    private static double at(ImmutableDoubleArray factors, int block) {
        return factors.get(Math.min(block, factors.length() - 1));
    }

    /** Returns whether the host keeps its pace. */
    boolean keepsHost() {
        return rest.equals(ONE);
    }

    long apply(long ownTime, long busyTime, int block) {
        return (long) (busyTime * at(busy, block) + (ownTime - busyTime) * at(rest, block));
    }
}
