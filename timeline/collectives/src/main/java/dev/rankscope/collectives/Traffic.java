package dev.rankscope.collectives;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one group's collectives took to transfer, as its shortest members show. */
final class Traffic {
    /** Collectives that should take equally long. */
    record Shape(String type, long bytes) {}

    final Communicator group;
    final List<Matched> sets;

    /** The shortest durations of each shape. */
    final Map<Shape, LongColumn> transfers = new HashMap<>();

    final double rowsPerStep;
    final boolean crossesHosts;
    final int stage;

    private final Ledger ledger;

    Traffic(Ledger ledger, List<Matched> sets, int stage) {
        this.ledger = ledger;
        this.sets = sets;
        this.stage = stage;
        group = sets.get(0).group;
        Multiset<Integer> steps = HashMultiset.create();
        for (Matched set : sets) {
            // A sample is enough for the usual transfer.
            for (int row = 0; row < set.size(); row += (set.size() / 1000) | 1) {
                transfers
                        .computeIfAbsent(shape(set, row), unseen -> new LongColumn())
                        .add(ledger.matching.shortest[set.firstId + row]);
                steps.add(set.step(row), (set.size() / 1000) | 1);
            }
        }
        rowsPerStep = Stats.median(
                steps.entrySet().stream().mapToDouble(Multiset.Entry::getCount).toArray());
        crossesHosts = group.callers.stream()
                        .map(rank -> ledger.matching.ranks.get(rank).origin().hostId())
                        .distinct()
                        .count()
                > 1;
    }

    static Shape shape(Matched set, int row) {
        return new Shape(set.kind(row).type(), set.kind(row).bytes());
    }

    /** Returns whether another group does the same job for other ranks. */
    boolean isSibling(Traffic other) {
        boolean sized = transfers.keySet().stream().allMatch(shape -> shape.bytes >= 0);
        return group.role.equals(other.group.role)
                && transfers.keySet().equals(other.transfers.keySet())
                && (sized || stage == other.stage)
                && Math.abs(rowsPerStep - other.rowsPerStep) <= rowsPerStep / 4
                && Collections.disjoint(group.callers, other.group.callers);
    }

    double quantile(Shape shape, double q) {
        return Order.quantile(requireNonNull(transfers.get(shape)).toArray(), q);
    }

    /** Sums a value of each collective by step; NaN for a step without any. */
    double[] perStep(RowValue value) {
        double[] sums = Stats.of(ledger.steps.length, step -> Double.NaN);
        for (Matched set : sets) {
            Track member = set.members.get(0);
            for (int step = 0; step < sums.length; step++) {
                if (ledger.has(member.rank, step)) {
                    Step window = ledger.timelines.get(member.rank).windows.get(ledger.window[member.rank][step]);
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
    double usualWait() {
        return Stats.median(perStep((set, row) ->
                (double) (set.members.get(row % set.members.size()).duration(row)
                        - ledger.matching.shortest[set.firstId + row])));
    }

    /** A number for one collective. */
    interface RowValue {
        double of(Matched set, int row);
    }
}
