package dev.rankscope.core.job;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.rankscope.core.internal.Order;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Finds the sequences of calls that keep pace best with a given one, from a few of their end times. That costs
 * nanoseconds for each, where lining two up takes tens of microseconds.
 *
 * @param <T> what holds a sequence
 */
final class LaneIndex<T> {
    /** End times that are compared. Strangers differ at most of them, so a few suffice. */
    private static final int PROBES = 12;

    private final Function<T, String> type;
    private final Function<T, CallSequence> calls;
    private final Map<String, List<Shape>> byType = new HashMap<>();
    private final IdentityHashMap<T, Place> places = new IdentityHashMap<>();

    private record Place(Shape shape, int index) {}

    /** Sequences with the same number of calls in each step, so that one pairing serves them all. */
    private static final class Shape {
        final List<CallSequence> members = new ArrayList<>();
        final BitSet open = new BitSet();

        /** For some calls, every member's time from each to the next. */
        final Map<List<Integer>, long[]> gaps = new HashMap<>();
    }

    LaneIndex(List<T> lanes, Function<T, String> type, Function<T, CallSequence> calls) {
        this.type = type;
        this.calls = calls;
        Map<List<Object>, Shape> shapes = new HashMap<>();
        for (T lane : lanes) {
            Shape shape = shapes.computeIfAbsent(
                    List.of(type.apply(lane), Ints.asList(Pairing.segments(calls.apply(lane)))), unseen -> new Shape());
            if (shape.members.isEmpty()) {
                byType.computeIfAbsent(type.apply(lane), unseen -> new ArrayList<>())
                        .add(shape);
            }
            places.put(lane, new Place(shape, shape.members.size()));
            shape.open.set(shape.members.size());
            shape.members.add(calls.apply(lane));
        }
    }

    void remove(T lane) {
        Place place = requireNonNull(places.get(lane));
        place.shape.open.clear(place.index);
    }

    /** Returns the ranks' positions of the nearest sequences of each shape. A shape that cannot be paired gives all of its own. */
    IntStream nearest(T seed, int count) {
        CallSequence own = calls.apply(seed);
        return byType.getOrDefault(type.apply(seed), List.of()).stream()
                .flatMapToInt(shape -> nearest(own, shape, count).map(index -> shape.members.get(index).position));
    }

    private static IntStream nearest(CallSequence seed, Shape shape, int count) {
        if (shape.open.cardinality() <= count) {
            return shape.open.stream();
        }
        int[] partner = Pairing.byStep(seed, shape.members.get(0)).partner;
        int[] paired = IntStream.range(0, partner.length)
                .filter(call -> partner[call] >= 0)
                .toArray();
        int probes = Math.min(PROBES, paired.length);
        if (probes < 2) {
            return shape.open.stream();
        }
        List<Integer> mine = IntStream.range(0, probes)
                .mapToObj(probe -> paired[probe * (paired.length - 1) / (probes - 1)])
                .toList();
        long[] wanted = gaps(List.of(seed), mine);
        long[] all = shape.gaps.computeIfAbsent(
                mine.stream().map(call -> partner[call]).toList(), theirs -> gaps(shape.members, theirs));
        int[] open = shape.open.stream().toArray();
        long[] distances = new long[open.length];
        for (int i = 0; i < open.length; i++) {
            for (int gap = 0, first = open[i] * wanted.length; gap < wanted.length; gap++) {
                distances[i] += Math.abs(all[first + gap] - wanted[gap]);
            }
        }
        long farthest = Order.select(distances.clone(), count);
        return IntStream.range(0, open.length)
                .filter(i -> distances[i] <= farthest)
                .map(i -> open[i]);
    }

    private static long[] gaps(List<CallSequence> sequences, List<Integer> calls) {
        return sequences.stream()
                .flatMapToLong(each -> IntStream.range(1, calls.size())
                        .mapToLong(i -> each.end(calls.get(i)) - each.end(calls.get(i - 1))))
                .toArray();
    }
}
