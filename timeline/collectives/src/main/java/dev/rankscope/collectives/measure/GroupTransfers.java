package dev.rankscope.collectives.measure;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.math.DoubleMath;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;

/** What one group's collectives took to transfer, as its shortest members show. Immutable. */
public final class GroupTransfers {
    /** Enough rows of a set for its usual transfer. */
    private static final int SAMPLED_ROWS = 1000;

    private final StepTimes times;
    private final ImmutableList<MatchedCalls> sets;
    private final Map<Shape, LongArrayList> transfers = new HashMap<>();
    private final ImmutableMap<Shape, Double> medians;
    private final double rowsPerStep;
    private final boolean crossesHosts;

    /** Collectives that should take about equally long: of one type, and of sizes within a fifth of each other. */
    record Shape(String type, int sizeClass) {
        private static final int UNKNOWN_SIZE = -1;
        private static final double CLASSES_PER_DOUBLING = 4;

        static Shape of(MatchedCalls set, int row) {
            long bytes = set.bytes(row);
            return new Shape(
                    set.type(),
                    bytes < 0 ? UNKNOWN_SIZE : (int) Math.round(CLASSES_PER_DOUBLING * DoubleMath.log2(bytes + 1.0)));
        }

        /** Returns how many times as large its messages are as another shape's. */
        double over(Shape other) {
            return Math.pow(2, (sizeClass - other.sizeClass) / CLASSES_PER_DOUBLING);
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
        medians = Maps.toMap(transfers.keySet(), shape -> quantile(shape, 0.5));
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
                && (stage() == other.stage()
                        || shapes().stream().allMatch(shape -> shape.sizeClass != Shape.UNKNOWN_SIZE))
                && Math.abs(rowsPerStep - other.rowsPerStep) <= Thresholds.SIBLING_TOLERANCE * rowsPerStep
                && Collections.disjoint(group().callers(), other.group().callers())
                && covers(other)
                && other.covers(this);
    }

    private boolean covers(GroupTransfers other) {
        return other.shapes().stream().allMatch(shape -> nearest(shape).isPresent());
    }

    /** Returns its own shape that is nearest to another group's, if one is near. */
    private Optional<Shape> nearest(Shape wanted) {
        return transfers.containsKey(wanted)
                ? Optional.of(wanted)
                : shapes().stream()
                        .filter(shape -> shape.type.equals(wanted.type)
                                && Math.min(shape.sizeClass, wanted.sizeClass) != Shape.UNKNOWN_SIZE
                                && Math.max(shape.over(wanted), wanted.over(shape)) <= Thresholds.SIBLING_SIZES)
                        .min(Comparator.comparingInt((Shape shape) -> Math.abs(shape.sizeClass - wanted.sizeClass))
                                .thenComparingInt(Shape::sizeClass));
    }

    /** Returns the most that a shape would usually take here: a larger message in proportion, a smaller one no less. NaN if none is near. */
    double usual(Shape shape) {
        return nearest(shape)
                .map(own -> requireNonNull(medians.get(own)) * Math.max(1, shape.over(own)))
                .orElse(Double.NaN);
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

    /** Returns the share of its calls' shortest durations in which the profiler saw data move, if it measured that. */
    OptionalDouble transitShare() {
        double spent = sets.stream()
                .mapToDouble(set -> (double)
                        IntStream.range(0, set.size()).mapToLong(set::shortest).sum())
                .sum();
        return group().callers().stream()
                .map(rank -> times.job().rank(rank).transits().getOrDefault(group().name(), Duration.ZERO))
                .filter(transit -> !transit.isZero())
                .mapToDouble(transit -> Math.min(1, transit.toNanos() / spent))
                .max();
    }

    /** Returns how long the first member to arrive waits in a usual step. */
    public double longestWait() {
        return Samples.median(perStep((set, row) -> (double) (set.members().stream()
                        .mapToLong(member -> member.duration(row))
                        .max()
                        .orElseThrow()
                - set.shortest(row))));
    }
}
