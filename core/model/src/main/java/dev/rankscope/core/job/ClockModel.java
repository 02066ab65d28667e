package dev.rankscope.core.job;

import dev.rankscope.core.internal.Quantile;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** How the ranks' clocks relate. Members of a collective end together, which ties their clocks. Immutable. */
public final class ClockModel {
    /** NTP slews a clock by at most 500 ppm, so a steeper slope is something else. */
    private static final double MAX_DRIFT = 500e-6;

    /** Drift is taken from the median of this many calls at each end of a capture. */
    private static final int CALLS_AT_EACH_END = 15;

    /** A change of offset counts as drift from this many times the calls' own scatter. */
    private static final int SIGNIFICANCE = 4;

    private static final double PARTS_PER_TRILLION = 1e12;

    private final int[] root;
    private final long[] offset;
    private final double[] drift;
    private final long[] measuredAt;

    /** Collects the ties between clocks while calls are being matched. */
    static final class Builder {
        private final OffsetForest offsets;
        private final OffsetForest drifts;
        private final long[] measuredAt;
        private final BitSet measured = new BitSet();

        Builder(int ranks) {
            offsets = new OffsetForest(ranks);
            drifts = new OffsetForest(ranks);
            measuredAt = new long[ranks];
        }

        OptionalLong between(int first, int second) {
            return offsets.between(first, second);
        }

        /** Ties two clocks, unless they are tied already. {@code offset} holds for the early ones of the paired calls. */
        void tie(CallSequence first, CallSequence second, int[] partner, long offset) {
            if (between(first.position, second.position).isPresent()) {
                return;
            }
            int[] paired = paired(partner);
            int early = paired[Math.min(paired.length, Pairing.OFFSET_SAMPLE) / 2];
            note(first.position, first.end(early));
            note(second.position, second.end(partner[early]));
            offsets.tie(first.position, second.position, offset);
            drifts.tie(
                    first.position,
                    second.position,
                    Math.round(PARTS_PER_TRILLION * slope(first, second, partner, paired)));
        }

        private static int[] paired(int[] partner) {
            int[] calls = new int[partner.length];
            int count = 0;
            for (int i = 0; i < calls.length; i++) {
                calls[count] = i;
                count += partner[i] >= 0 ? 1 : 0;
            }
            return count == calls.length ? calls : Arrays.copyOf(calls, count);
        }

        private void note(int position, long time) {
            measuredAt[position] = measured.get(position) ? measuredAt[position] : time;
            measured.set(position);
        }

        private static double slope(CallSequence first, CallSequence second, int[] partner, int[] paired) {
            int count = Math.min(CALLS_AT_EACH_END, paired.length / 3);
            if (count < 2) {
                return 0;
            }
            long[] early = new long[count];
            long[] late = new long[count];
            IntToLongFunction difference = k -> second.end(partner[paired[k]]) - first.end(paired[k]);
            Arrays.setAll(early, difference);
            Arrays.setAll(late, k -> difference.applyAsLong(paired.length - count + k));
            long[] scatter = new long[paired.length > 4 * count ? 4 * count : paired.length - 1];
            Arrays.setAll(scatter, k -> Math.abs(difference.applyAsLong(k + 1) - difference.applyAsLong(k)));
            long change = Quantile.lowerMedian(late) - Quantile.lowerMedian(early);
            double slope = (double) change
                    / (first.end(paired[paired.length - count + count / 2]) - first.end(paired[count / 2]));
            return Math.abs(change) > SIGNIFICANCE * Quantile.lowerMedian(scatter) && Math.abs(slope) <= MAX_DRIFT
                    ? slope
                    : 0;
        }

        ClockModel build() {
            return new ClockModel(this);
        }
    }

    private ClockModel(Builder ties) {
        measuredAt = ties.measuredAt.clone();
        root = IntStream.range(0, measuredAt.length).map(ties.offsets::root).toArray();
        offset = IntStream.range(0, root.length).mapToLong(ties.offsets::ahead).toArray();
        drift = IntStream.range(0, root.length)
                .mapToDouble(position -> ties.drifts.ahead(position) / PARTS_PER_TRILLION)
                .toArray();
    }

    /** Returns the position whose clock stands for all that are tied to this one. Times compare only under one root. */
    public int root(int position) {
        return root[position];
    }

    /** Returns what a rank's clock reads more than its root's, early in the capture. */
    public long offset(int position) {
        return offset[position];
    }

    /** Returns a moment of a rank's clock on its root's clock, with offset and drift taken out. */
    public long align(int position, long time) {
        return time
                - offset[position]
                - (drift[position] == 0 ? 0 : Math.round(drift[position] * (time - measuredAt[position])));
    }
}
