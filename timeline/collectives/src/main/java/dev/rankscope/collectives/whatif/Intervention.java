package dev.rankscope.collectives.whatif;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableDoubleArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.collectives.measure.GroupComparison;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** What a replay changes: the own time of some steps, and the transfer time of some collectives. Immutable. */
public final class Intervention {
    public static final Intervention NONE = builder().build();

    private final ImmutableMap<RankStep, Scaling> scalings;
    private final ImmutableMap<MatchedCalls, IntToLongFunction> transfers;

    private record RankStep(int rank, int step) {}

    /**
     * Factors on one rank's own time in one step.
     *
     * @param busy the factor on its compute
     * @param rest the factor on the remainder
     * @param blocks if any, a further factor on the time before each of the step's calls, and after the last
     */
    record Scaling(double busy, double rest, ImmutableDoubleArray blocks) {
        static final Scaling SAME = new Scaling(1, 1, ImmutableDoubleArray.of());

        Scaling and(Scaling other) {
            return new Scaling(busy * other.busy, rest * other.rest, other.blocks.isEmpty() ? blocks : other.blocks);
        }

        long apply(long ownTime, long busyTime, int block) {
            long scaled = (long) (busyTime * busy + (ownTime - busyTime) * rest);
            return blocks.isEmpty() ? scaled : (long) (scaled * blocks.get(Math.min(blocks.length() - 1, block)));
        }
    }

    private Intervention(Builder from) {
        scalings = ImmutableMap.copyOf(from.scalings);
        transfers = ImmutableMap.copyOf(from.transfers);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Returns all of these at once. */
    public static Intervention of(Collection<Intervention> parts) {
        Builder all = builder();
        for (Intervention part : parts) {
            all.transfers.putAll(part.transfers);
            part.scalings.forEach((where, scaling) -> all.scalings.merge(where, scaling, Scaling::and));
        }
        return all.build();
    }

    Scaling scaling(int rank, int step) {
        return scalings.getOrDefault(new RankStep(rank, step), Scaling.SAME);
    }

    ImmutableMap<MatchedCalls, IntToLongFunction> transfers() {
        return transfers;
    }

    /** Collects changes. */
    public static final class Builder {
        private final Map<RankStep, Scaling> scalings = new HashMap<>();
        private final Map<MatchedCalls, IntToLongFunction> transfers = new HashMap<>();

        private Builder() {}

        /** Scales a rank's compute in a step, and the rest of its own time. A factor that is no number changes nothing. */
        @CanIgnoreReturnValue
        public Builder scale(int rank, int step, double busy, double rest) {
            scalings.merge(
                    new RankStep(rank, step),
                    new Scaling(usable(busy), usable(rest), ImmutableDoubleArray.of()),
                    Scaling::and);
            return this;
        }

        private static double usable(double factor) {
            return Double.isFinite(factor) ? Math.max(0, factor) : 1;
        }

        /** Limits each row's transfer in a set of collectives. */
        @CanIgnoreReturnValue
        public Builder limitTransfers(MatchedCalls set, IntToLongFunction longest) {
            transfers.put(set, longest);
            return this;
        }

        /** Makes a group's transfers take no longer than its siblings'. */
        @CanIgnoreReturnValue
        public Builder normalise(GroupComparison group) {
            group.transfers().sets().forEach(set -> limitTransfers(set, row -> (long) group.normal(set, row)));
            return this;
        }

        /** Makes a peer's step like a normal one's: block by block after a pause, and otherwise in proportion. */
        @CanIgnoreReturnValue
        public Builder normalise(PeerGroup group, int peer, int step, boolean pause) {
            StepTimes times = group.times();
            int rank = group.rank(peer);
            double normalOwn = group.own().normal(step);
            double[] mine = pause ? times.blocks(rank, step, false) : new double[0];
            double[] normal = pause ? group.normalBlocks(peer, step, false) : mine;
            if (pause && mine.length == normal.length) {
                double adjustment =
                        normalOwn / Math.max(1, Arrays.stream(normal).sum());
                double[] factors = Samples.of(mine.length, i -> mine[i] > 0 ? adjustment * normal[i] / mine[i] : 1);
                scalings.merge(
                        new RankStep(rank, step),
                        new Scaling(1, 1, ImmutableDoubleArray.copyOf(factors)),
                        Scaling::and);
                return this;
            }
            double own = times.at(Measure.OWN, rank, step);
            double busy = times.at(Measure.BUSY, rank, step);
            double normalBusy = group.busy().normal(step);
            return times.hasKernels()
                    ? scale(rank, step, normalBusy / busy, (normalOwn - normalBusy) / (own - busy))
                    : scale(rank, step, normalOwn / own, normalOwn / own);
        }

        public Intervention build() {
            return new Intervention(this);
        }
    }
}
