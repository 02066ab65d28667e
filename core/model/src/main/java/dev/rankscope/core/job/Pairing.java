package dev.rankscope.core.job;

import dev.rankscope.core.internal.Quantile;
import java.util.Arrays;
import java.util.Optional;

/** Which call of a second sequence belongs to each call of a first one. */
final class Pairing {
    /** The offset is the median over this many early pairs. */
    static final int OFFSET_SAMPLE = 63;

    /** For each call of the first sequence, its position in the second, or -1. */
    final int[] partner;

    /** What the second rank's clock reads more than the first's. */
    final long offset;

    final int pairs;

    /** Whether the pairs come from end times, against what the numbering says. */
    final boolean byTime;

    Pairing(CallSequence first, CallSequence second, int[] partner, boolean byTime) {
        this.partner = partner;
        this.byTime = byTime;
        int count = 0;
        for (int position : partner) {
            count += position >= 0 ? 1 : 0;
        }
        pairs = count;
        // Early pairs only: clocks drift, and lining up starts at the beginning.
        long[] differences = new long[Math.min(count, OFFSET_SAMPLE)];
        for (int i = 0, taken = 0; taken < differences.length; i++) {
            if (partner[i] >= 0) {
                differences[taken++] = second.end(partner[i]) - first.end(i);
            }
        }
        offset = count == 0 ? 0 : Quantile.lowerMedian(differences);
    }

    static int[] none(CallSequence first) {
        int[] partner = new int[first.size()];
        Arrays.fill(partner, -1);
        return partner;
    }

    /** Pairs equal sequence numbers, if both sequences count upwards. */
    static Optional<Pairing> bySequence(CallSequence first, CallSequence second) {
        int[] one = first.numbers();
        int[] other = second.numbers();
        return countsUp(one) && countsUp(other) ? Optional.of(merge(first, second, one, other)) : Optional.empty();
    }

    /** Pairs the n-th calls of each step. */
    static Pairing byStep(CallSequence first, CallSequence second) {
        boolean marked = !first.data.steps().isEmpty() && !second.data.steps().isEmpty();
        int[] one = marked ? segments(first) : new int[first.size()];
        int[] other = marked ? segments(second) : new int[second.size()];
        return merge(first, second, one, other);
    }

    /** Returns whether no call of either sequence is left over. */
    boolean covers(CallSequence second) {
        return pairs == partner.length && pairs == second.size();
    }

    /** Numbers the steps, and the stretches between them, in order. */
    static int[] segments(CallSequence calls) {
        int[] segments = new int[calls.size()];
        int latest = -1;
        for (int i = 0; i < segments.length; i++) {
            int step = calls.step(i);
            latest = step >= 0 ? 2 * step : latest | 1;
            segments[i] = latest;
        }
        return segments;
    }

    private static boolean countsUp(int[] sequences) {
        int previous = CallSequence.UNNUMBERED;
        for (int sequence : sequences) {
            if (sequence <= previous) {
                return false;
            }
            previous = sequence;
        }
        return true;
    }

    private static Pairing merge(CallSequence first, CallSequence second, int[] firstKeys, int[] secondKeys) {
        int[] partner = none(first);
        int j = 0;
        for (int i = 0; i < partner.length; i++) {
            int key = firstKeys[i];
            while (j < secondKeys.length && secondKeys[j] < key) {
                j++;
            }
            if (j < secondKeys.length && secondKeys[j] == key) {
                partner[i] = j++;
            }
        }
        return new Pairing(first, second, partner, false);
    }
}
