package dev.rankscope.collectives;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Booleans;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Order;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every rank's time in every step, in nanoseconds. Ranks are positions; NaN marks a step that a rank lacks. */
final class Ledger {
    final Matching matching;
    final List<Timeline> timelines;
    final boolean hasCompute;
    final boolean onDevice;

    /** The step numbers, ascending. Columns of the tables below follow them. */
    final int[] steps;

    /** The position of each step among a rank's windows, or -1. */
    final int[][] window;

    final double[][] length;
    final double[][] own;
    final double[][] busy;

    /** The time in calls, and the part of it that was spent waiting for others. */
    final double[][] inCalls;

    final double[][] waiting;
    final int[][] calls;
    final List<String> warnings = new ArrayList<>();

    private final Supplier<Double> stepTime = Suppliers.memoize(this::medianLength);

    Ledger(AnalysisContext context, Matching matching, Scope scope) {
        this.matching = matching;
        List<RankData> ranks = matching.ranks;
        onDevice = ranks.stream().anyMatch(rank -> rank.compute().onDevice());
        hasCompute = ranks.stream()
                .allMatch(rank ->
                        rank.compute().busy().size() > 0 && rank.compute().onDevice() == onDevice);
        if (!hasCompute && onDevice) {
            warnings.add("Only some ranks have kernels, so all are judged by their communication alone.");
        }
        Set<Communicator> background = hasCompute ? Set.of() : Overlap.backgroundGroups(matching);
        boolean marked = ranks.stream().filter(rank -> !rank.steps().isEmpty()).count() * 2 > ranks.size();
        Map<Integer, Track> markers = marked ? Map.of() : markers();
        if (!markers.isEmpty()) {
            warnings.add(
                    "The profile marks no steps, so the stretches between recurring collectives stand in for them.");
        }
        timelines = context.workers()
                .map(ranks.size(), rank -> new Timeline(matching, rank, hasCompute, background, markers.get(rank)));
        int[] shift = marked ? stepShifts() : new int[ranks.size()];
        steps = IntStream.range(0, ranks.size())
                .flatMap(rank -> timelines.get(rank).windows.stream().mapToInt(step -> step.number() - shift[rank]))
                .filter(step -> scope.hasStep(Math.max(0, step)))
                .distinct()
                .sorted()
                .toArray();
        window = new int[ranks.size()][steps.length];
        calls = new int[ranks.size()][steps.length];
        length = unknown();
        own = unknown();
        busy = unknown();
        inCalls = unknown();
        waiting = unknown();
        context.workers().map(ranks.size(), rank -> fill(rank, shift[rank]));
    }

    int ranks() {
        return timelines.size();
    }

    boolean has(int rank, int step) {
        return !Double.isNaN(own[rank][step]);
    }

    /** Sets aside a step of a rank whose record of it is incomplete. */
    void discard(int rank, int step) {
        for (double[][] table : List.of(length, own, busy, inCalls, waiting)) {
            table[rank][step] = Double.NaN;
        }
    }

    /** Returns the usual step time. Ask only once incomplete steps are discarded. */
    double stepTime() {
        return requireNonNull(stepTime.get());
    }

    private double medianLength() {
        return Stats.median(Stats.of(ranks(), rank -> Stats.mean(length[rank])));
    }

    /** Returns, for each name, its mean time in the given steps of a rank. */
    Map<String, Double> perStep(int rank, Function<Compute, Totals> which, IntPredicate chosen) {
        BitSet windows = new BitSet();
        IntStream.range(0, steps.length)
                .filter(step -> has(rank, step) && chosen.test(step))
                .forEach(step -> windows.set(window[rank][step]));
        Timeline timeline = timelines.get(rank);
        double count = timeline.marked ? windows.cardinality() : timeline.windows.size() + 1;
        return new HashMap<>(Maps.transformValues(
                which.apply(timeline.data.compute())
                        .byName(step -> !timeline.marked || (step >= 0 && windows.get(step))),
                sum -> sum / count));
    }

    private double[][] unknown() {
        return Stream.generate(() -> Stats.of(steps.length, step -> Double.NaN))
                .limit(ranks())
                .toArray(double[][]::new);
    }

    /** Picks each rank's rarest recurring collective. */
    private Map<Integer, Track> markers() {
        Map<Integer, Track> markers = new HashMap<>();
        matching.sets.stream()
                .filter(set -> set.isCollective() && set.size() >= 3)
                .flatMap(set -> set.members.stream())
                .forEach(track -> markers.merge(track.rank, track, (a, b) -> a.size() <= b.size() ? a : b));
        return markers;
    }

    /** Returns how far each rank's step numbers run ahead, since a profiler that starts late may count from its own start. */
    private int[] stepShifts() {
        Clocks numbering = new Clocks(ranks());
        for (Matched set : matching.sets.stream()
                .sorted(Comparator.comparingInt(set -> -set.size()))
                .toList()) {
            for (Track member : set.members) {
                long[] ahead = IntStream.range(0, 9)
                        .map(i -> (int) ((set.size() - 1L) * i / 8))
                        .filter(row -> set.step(row) >= 0 && member.step(row) >= 0)
                        .mapToLong(row -> member.step(row) - (long) set.step(row))
                        .toArray();
                if (ahead.length > 0) {
                    numbering.tie(set.members.get(0).rank, member.rank, Order.median(ahead));
                }
            }
        }
        Map<Integer, Long> latest = new HashMap<>();
        IntStream.range(0, ranks())
                .forEach(rank -> latest.merge(numbering.root(rank), numbering.ahead(rank), Math::max));
        return IntStream.range(0, ranks())
                .map(rank -> (int) (numbering.ahead(rank) - latest.getOrDefault(numbering.root(rank), 0L)))
                .toArray();
    }

    private Timeline fill(int rank, int shift) {
        Timeline timeline = timelines.get(rank);
        Calls all = timeline.data.calls();
        Intervals blocked = timeline.blocked(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2);
        int[] column = new int[timeline.windows.size()];
        Arrays.fill(window[rank], -1);
        for (int i = 0; i < column.length; i++) {
            Step step = timeline.windows.get(i);
            int at = Arrays.binarySearch(steps, step.number() - shift);
            column[i] = at;
            if (at >= 0 && step.end() > step.start()) {
                window[rank][at] = i;
                length[rank][at] = (double) (step.end() - step.start());
                own[rank][at] = length[rank][at] - blocked.lengthWithin(step.start(), step.end());
                busy[rank][at] = (double) timeline.busy.lengthWithin(step.start(), step.end());
                inCalls[rank][at] = 0;
                waiting[rank][at] = 0;
            }
        }
        boolean[] pointToPoint = Booleans.toArray(Lists.transform(all.kinds(), CallKind::pointToPoint));
        for (int call = 0; call < all.size(); call++) {
            int position = timeline.marked ? all.step(call) : Step.at(timeline.windows, all.start(call));
            int at = position < 0 ? -1 : column[position];
            if (at >= 0) {
                int row = matching.rowOf[rank][call];
                calls[rank][at]++;
                inCalls[rank][at] += (double) all.duration(call);
                waiting[rank][at] += (double)
                        (row >= 0
                                ? all.duration(call) - matching.shortest[row]
                                : pointToPoint[all.kindIndex(call)] ? all.duration(call) : 0);
            }
        }
        return timeline;
    }
}
