package dev.rankscope.collectives.measure;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one group's collectives took to transfer, as its shortest members show. Immutable. */
public final class GroupTransfers {
    /** Enough rows of a set for its usual transfer. */
    private static final int SAMPLED_ROWS = 1000;

    private final StepTimes times;
    private final ImmutableList<MatchedCalls> sets;
    private final Map<Shape, LongArrayList> transfers = new HashMap<>();
    private final double rowsPerStep;
    private final boolean crossesHosts;

    /** Collectives that should take equally long. */
    record Shape(String type, long bytes) {
        static Shape of(MatchedCalls set, int row) {
            return new Shape(set.type(), set.bytes(row));
        }
    }

    /** A number for one collective. */
    public interface RowValue {
        double of(MatchedCalls set, int row);
    }

    GroupTransfers(StepTimes times, List<MatchedCalls> sets) {
        this.times = times;
        this.sets = ImmutableList.copyOf(sets);
        Multiset<Integer> steps = HashMultiset.create();
        for (MatchedCalls set : sets) {
            int stride = (set.size() / SAMPLED_ROWS) | 1;
            for (int row = 0; row < set.size(); row += stride) {
                transfers
                        .computeIfAbsent(Shape.of(set, row), unseen -> new LongArrayList())
                        .add(set.shortest(row));
                steps.add(times.job().steps().ofRow(set, row), stride);
            }
        }
        rowsPerStep = Samples.median(
                steps.entrySet().stream().mapToDouble(Multiset.Entry::getCount).toArray());
        crossesHosts = times.job().topology().crossesHosts(group().callers());
    }

    public Communicator group() {
        return sets.get(0).group();
    }

    public ImmutableList<MatchedCalls> sets() {
        return sets;
    }

    public double rowsPerStep() {
        return rowsPerStep;
    }

    boolean crossesHosts() {
        return crossesHosts;
    }

    Set<Shape> shapes() {
        return Collections.unmodifiableSet(transfers.keySet());
    }

    private int stage() {
        return times.job().topology().stage(sets.get(0).members().get(0).position());
    }

    /** Returns whether another group does the same job for other ranks. */
    boolean isSibling(GroupTransfers other) {
        return group().role().equals(other.group().role())
                && shapes().equals(other.shapes())
                && (stage() == other.stage() || shapes().stream().allMatch(shape -> shape.bytes >= 0))
                && Math.abs(rowsPerStep - other.rowsPerStep) <= Thresholds.SIBLING_TOLERANCE * rowsPerStep
                && Collections.disjoint(group().callers(), other.group().callers());
    }

    double quantile(Shape shape, double q) {
        return Quantile.of(requireNonNull(transfers.get(shape)).toArray(), q);
    }

    /** Sums a value of each collective by step; NaN for a step without any. */
    public double[] perStep(RowValue value) {
        double[] sums = Samples.of(times.steps(), step -> Double.NaN);
        for (MatchedCalls set : sets) {
            CallSequence member = set.members().get(0);
            for (int step = 0; step < sums.length; step++) {
                if (times.has(member.position(), step)) {
                    Step window = times.window(member.position(), step);
                    for (int row = Order.floor(set.size(), member::start, window.start() - 1) + 1;
                            row < set.size() && member.start(row) < window.end();
                            row++) {
                        sums[step] = (Double.isNaN(sums[step]) ? 0 : sums[step]) + value.of(set, row);
                    }
                }
            }
        }
        return sums;
    }

    /** Returns how long a member waits for the others in a usual step. */
    public double usualWait() {
        return Samples.median(perStep((set, row) ->
                (double) (set.members().get(row % set.members().size()).duration(row) - set.shortest(row))));
    }
}
