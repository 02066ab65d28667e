package dev.rankscope.collectives;

import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.Optional;

/** Which call of a second track belongs to each call of a first one. */
final class Pairing {
    /** For each call of the first track, its position in the second, or -1. */
    final int[] partner;

    /** What the second rank's clock reads more than the first's. */
    final long offset;

    final int pairs;

    /** Whether the pairs come from end times, against what the numbering says. */
    final boolean byTime;

    Pairing(Track first, Track second, int[] partner, boolean byTime) {
        this.partner = partner;
        this.byTime = byTime;
        int count = 0;
        for (int position : partner) {
            count += position >= 0 ? 1 : 0;
        }
        pairs = count;
        // Early pairs only: clocks drift, and lining up starts at the beginning.
        long[] differences = new long[Math.min(count, 63)];
        for (int i = 0, taken = 0; taken < differences.length; i++) {
            if (partner[i] >= 0) {
                differences[taken++] = second.end(partner[i]) - first.end(i);
            }
        }
        offset = count == 0 ? 0 : Order.median(differences);
    }

    static int[] none(Track first) {
        int[] partner = new int[first.size()];
        Arrays.fill(partner, -1);
        return partner;
    }

    /** Pairs equal sequence numbers, if both tracks count upwards. */
    static Optional<Pairing> bySequence(Track first, Track second) {
        int[] one = first.sequences();
        int[] other = second.sequences();
        return countsUp(one) && countsUp(other) ? Optional.of(merge(first, second, one, other)) : Optional.empty();
    }

    /** Pairs the n-th calls of each step. */
    static Pairing byStep(Track first, Track second) {
        boolean marked = !first.data.steps().isEmpty() && !second.data.steps().isEmpty();
        int[] one = marked ? segments(first) : new int[first.size()];
        int[] other = marked ? segments(second) : new int[second.size()];
        return merge(first, second, one, other);
    }

    /** Returns whether no call of either track is left over. */
    boolean covers(Track second) {
        return pairs == partner.length && pairs == second.size();
    }

    /** Numbers the steps, and the stretches between them, in order. */
    private static int[] segments(Track track) {
        int[] segments = new int[track.size()];
        int latest = -1;
        for (int i = 0; i < segments.length; i++) {
            int step = track.step(i);
            latest = step >= 0 ? 2 * step : latest | 1;
            segments[i] = latest;
        }
        return segments;
    }

    private static boolean countsUp(int[] sequences) {
        int previous = Calls.UNNUMBERED;
        for (int sequence : sequences) {
            if (sequence <= previous) {
                return false;
            }
            previous = sequence;
        }
        return true;
    }

    private static Pairing merge(Track first, Track second, int[] firstKeys, int[] secondKeys) {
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
