package dev.rankscope.core.job;

import com.carrotsearch.hppc.LongArrayList;
import dev.rankscope.core.internal.Quantile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Lines up two ranks' sequences without trusting their clocks or their numbering.
 *
 * <p>Members of a collective finish together, so the right pairing is the one whose end times differ by a constant.
 * Numbering proposes a pairing, and stands unless end times show a clearly better one: Ascend numbers calls by
 * counting, so a late start or a lost event gives one name to different collectives.
 */
final class SequenceAligner {
    private static final int SAMPLED_STEPS = 64;
    private static final int SAMPLED_ENDS = 512;
    private static final int LOOKAHEAD = 3;

    private final CallSequence first;
    private final CallSequence second;

    /** How well end times agree under one clock offset; {@code jitter} is what usually remains, from call to call, and {@code worst} what nearly always does. */
    record Fit(long offset, long jitter, long worst, int calls) {}

    /** {@code first} should be the longer sequence. */
    SequenceAligner(CallSequence first, CallSequence second) {
        this.first = first;
        this.second = second;
    }

    /** Returns the pairing. {@code known} is the clock offset, where other sequences have shown it. */
    Pairing align(OptionalLong known) {
        Optional<Pairing> numbered = Pairing.bySequence(first, second).filter(pairing -> pairing.pairs > 0);
        Pairing proposed = numbered.filter(this::agreesOnSteps).orElseGet(() -> Pairing.byStep(first, second));
        long slack = slack();
        boolean confirmed =
                proposed.pairs > 0 && known.isPresent() && Math.abs(known.getAsLong() - proposed.offset) < slack;
        List<Long> rivals = confirmed ? new ArrayList<>() : probe(proposed);
        if (proposed.covers(second)
                && rivals.isEmpty()
                && (confirmed || known.isEmpty())
                && isSteady(proposed, slack)) {
            return proposed;
        }
        if (!confirmed) {
            numbered.ifPresent(pairing -> rivals.add(0, pairing.offset));
            known.ifPresent(offset -> rivals.add(0, offset));
        }
        Fit fit = best(proposed, rivals);
        if (known.isPresent()
                && !proposed.covers(second)
                && (confirmed || second.size() < MatchingThresholds.PROBE_CALLS)) {
            fit = fit(known.getAsLong(), second.size() >= MatchingThresholds.PROBE_CALLS);
        }
        Pairing timed = byEndTimes(fit);
        for (Pairing named : Stream.concat(
                        numbered.stream(), Stream.of(proposed).filter(pairing -> pairing.covers(second)))
                .toList()) {
            if (Math.abs(named.offset - fit.offset) < slack && !refutes(timed, named, fit)) {
                return named;
            }
        }
        return timed;
    }

    /** Returns the best agreement that any offset gives. */
    Fit bestFit() {
        Pairing proposed = Pairing.byStep(first, second);
        return best(proposed, proposed.covers(second) ? List.of() : probe(proposed));
    }

    private boolean agreesOnSteps(Pairing pairing) {
        int agreeing = 0;
        int tried = 0;
        for (int i = 0; i < first.size(); i += 1 + first.size() / SAMPLED_STEPS) {
            if (pairing.partner[i] >= 0) {
                tried++;
                agreeing += first.step(i) == second.step(pairing.partner[i]) ? 1 : 0;
            }
        }
        return 2 * agreeing >= tried;
    }

    private boolean isSteady(Pairing complete, long slack) {
        long previous = complete.offset;
        for (int i = 0; i < first.size(); i++) {
            long difference = second.end(i) - first.end(i);
            if (Math.abs(difference - previous) > slack) {
                return false;
            }
            previous = difference;
        }
        return true;
    }

    /** Looks for short runs of the second sequence's rhythm in the first, and returns the offsets that beat the proposal. */
    private List<Long> probe(Pairing proposed) {
        List<Long> offsets = new ArrayList<>();
        int length = Math.min(
                Math.min(first.size(), second.size()),
                Math.min(MatchingThresholds.PROBE_CALLS, Math.max(MatchingThresholds.FEWEST_CALLS, second.size() / 3)));
        long[] gaps = first.gaps(0, first.size());
        for (int part = 0; part <= 2 && length >= 2; part++) {
            int from = (second.size() - length) * part / 2;
            long[] rhythm = second.gaps(from, length);
            long best = proposed.covers(second)
                    ? mismatch(gaps, from, rhythm, Long.MAX_VALUE) / MatchingThresholds.PROBE_ADVANTAGE
                            - MatchingThresholds.RESOLUTION
                    : Long.MAX_VALUE;
            int found = -1;
            for (int i = 0; best > 0 && i + length <= first.size(); i++) {
                long mismatch = mismatch(gaps, i, rhythm, best);
                if (mismatch < best) {
                    best = mismatch;
                    found = i;
                }
            }
            if (found >= 0) {
                offsets.add(second.end(from) - first.end(found));
            }
        }
        return offsets;
    }

    private static long mismatch(long[] gaps, int from, long[] rhythm, long limit) {
        long sum = 0;
        for (int k = 0; k < rhythm.length && sum < limit; k++) {
            sum += Math.abs(gaps[from + k] - rhythm[k]);
        }
        return sum;
    }

    private Fit best(Pairing proposed, List<Long> rivals) {
        Fit best = proposed.pairs > 0
                ? fit(proposed.offset, true)
                : new Fit(0, CallSequence.VERY_LONG, CallSequence.VERY_LONG, 0);
        int many = MatchingThresholds.MANY_CALLS;
        for (long offset : rivals) {
            Fit rival = fit(offset, true);
            // A few calls agree by chance easily, and complete numbering is seldom wrong.
            int margin = (rival.calls >= many ? 2 : rival.calls >= many / 2 ? 4 : 8)
                    * (proposed.covers(second) ? MatchingThresholds.COMPLETE_NUMBERING : 1);
            boolean enough = rival.calls >= Math.min(MatchingThresholds.FEWEST_CALLS, second.size())
                    && (long) many * rival.calls >= best.calls;
            if (best.calls == 0 || (enough && rival.jitter + MatchingThresholds.RESOLUTION < best.jitter / margin)) {
                best = rival;
            }
        }
        return best;
    }

    private Fit fit(long offset, boolean recentre) {
        LongArrayList residuals = new LongArrayList();
        long slack = first.size() > 1 ? first.usualGap() / 2 : first.duration(0) + MatchingThresholds.RESOLUTION;
        for (int j = 0; j < second.size() && residuals.size() < SAMPLED_ENDS; j++) {
            long time = second.end(j) - offset;
            if (time >= first.end(0) - slack && time <= first.end(first.size() - 1) + slack) {
                residuals.add(time - first.end(first.nearest(time)));
            }
        }
        if (residuals.size() < 2) {
            long unknown = second.size() < 2 && residuals.size() == 1 ? 0 : slack;
            return new Fit(offset, unknown, unknown, residuals.size());
        }
        long[] changes = new long[residuals.size() - 1];
        Arrays.setAll(changes, i -> Math.abs(residuals.get(i + 1) - residuals.get(i)));
        return new Fit(
                offset + (recentre ? Quantile.lowerMedian(residuals.toArray()) : 0),
                (long) Quantile.of(changes, MatchingThresholds.JITTER_QUANTILE),
                (long) Quantile.of(changes, MatchingThresholds.WORST_QUANTILE),
                residuals.size());
    }

    /** Walks both sequences, and skips a call wherever the calls that follow then agree better. */
    Pairing byEndTimes(Fit fit) {
        int[] partner = Pairing.none(first);
        long tolerance =
                Math.min(MatchingThresholds.JITTER_TOLERANCE * fit.jitter, slack()) + 2 * MatchingThresholds.RESOLUTION;
        long offset = fit.offset;
        int i = 0;
        int j = 0;
        while (i < first.size() && j < second.size()) {
            long late = second.end(j) - offset - first.end(i);
            boolean apart = late > second.duration(j) + tolerance || -late > first.duration(i) + tolerance;
            if (late > tolerance && (apart || distance(i + 1, j, offset) < distance(i, j, offset))) {
                i++;
            } else if (late < -tolerance && (apart || distance(i, j + 1, offset) < distance(i, j, offset))) {
                j++;
            } else {
                partner[i++] = j++;
                offset += Math.max(-tolerance, Math.min(tolerance, late)) / MatchingThresholds.DRIFT_SMOOTHING;
            }
        }
        return new Pairing(first, second, partner, true);
    }

    private long distance(int i, int j, long offset) {
        int count = Math.min(LOOKAHEAD, Math.min(first.size() - i, second.size() - j));
        long sum = 0;
        for (int k = 0; k < count; k++) {
            sum += Math.abs(second.end(j + k) - offset - first.end(i + k));
        }
        return count == 0 ? Long.MAX_VALUE : sum / count;
    }

    /** Returns whether end times pair some calls otherwise than their numbers do, and far better. */
    private boolean refutes(Pairing timed, Pairing named, Fit fit) {
        double timedError = 0;
        double namedError = 0;
        for (int i = 0; i < first.size(); i++) {
            if (timed.partner[i] >= 0 && timed.partner[i] != named.partner[i]) {
                if (named.partner[i] < 0) {
                    return true;
                }
                timedError += Math.abs(second.end(timed.partner[i]) - fit.offset - first.end(i));
                namedError += Math.abs(second.end(named.partner[i]) - fit.offset - first.end(i));
            }
        }
        return namedError > MatchingThresholds.REFUTING_ERROR * timedError;
    }

    private long slack() {
        return (long) (MatchingThresholds.GAP_SLACK * first.usualGap());
    }
}
