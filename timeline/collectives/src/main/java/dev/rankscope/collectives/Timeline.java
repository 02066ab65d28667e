package dev.rankscope.collectives;

import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.LongColumn;
import dev.rankscope.core.internal.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One rank's time, cut into steps and split into blocked and own.
 *
 * <p>A rank is blocked while a call is open and nothing computes. The rest is its own, so delay that it inherited
 * drops out, however many groups it crossed.
 */
final class Timeline {
    private static final Intervals NOTHING = Intervals.union(0, i -> 0, i -> 0);

    final RankData data;

    /** The steps on the device's time. */
    final List<Step> windows;

    /** Empty unless every rank's compute is known. */
    final Intervals busy;

    /** Whether the windows are the rank's marked steps, position for position. */
    final boolean marked;

    private final Matching matching;
    private final int rank;
    private final Set<Communicator> background;

    Timeline(Matching matching, int rank, boolean withCompute, Set<Communicator> background, @Nullable Track marker) {
        this.matching = matching;
        this.rank = rank;
        this.background = background;
        data = matching.ranks.get(rank);
        busy = withCompute ? data.compute().busy() : NOTHING;
        marked = marker == null;
        windows = marker == null ? markedWindows(withCompute && !data.compute().onDevice()) : between(marker);
    }

    private List<Step> markedWindows(boolean onCpu) {
        long[] ends = data.compute().stepEnds().toArray();
        Calls calls = data.calls();
        for (int call = 0; call < calls.size() && !onCpu; call++) {
            if (calls.step(call) >= 0) {
                ends[calls.step(call)] = Math.max(ends[calls.step(call)], calls.end(call));
            }
        }
        List<Step> steps = new ArrayList<>();
        long previous = Long.MIN_VALUE;
        for (int i = 0; i < ends.length; i++) {
            long start = Math.max(previous, data.steps().get(i).start());
            previous = Math.max(start, ends[i]);
            steps.add(new Step(data.steps().get(i).number(), start, previous));
        }
        return steps;
    }

    /** Without step marks, a collective that recurs stands in for them. */
    private static List<Step> between(Track marker) {
        int stride = (marker.size() + 49) / 50;
        List<Step> steps = new ArrayList<>();
        for (int i = stride; i < marker.size(); i += stride) {
            steps.add(new Step(i / stride, marker.end(i - stride), Math.max(marker.end(i - stride), marker.end(i))));
        }
        return steps;
    }

    /** Returns the first call that starts at or after a moment. */
    int firstCall(long time) {
        return Order.floor(data.calls().size(), data.calls()::start, time - 1) + 1;
    }

    /** Returns when the rank was blocked between two moments. It is not kept, since it is as large as the calls. */
    Intervals blocked(long from, long to) {
        Calls calls = data.calls();
        int first = firstCall(from);
        while (first > 0 && calls.end(first - 1) > from) {
            first--;
        }
        int offset = first;
        int last = firstCall(to);
        if (background.isEmpty()) {
            return Intervals.union(last - offset, i -> calls.start(offset + i), i -> calls.end(offset + i))
                    .minus(busy);
        }
        LongColumn starts = new LongColumn();
        LongColumn ends = new LongColumn();
        for (Step window : windows) {
            if (window.end() > from && window.start() < to) {
                addBlocked(window, starts, ends);
            }
        }
        return Intervals.union(starts.size(), starts::get, ends::get);
    }

    /**
     * With no record of compute, a background call says nothing of what ran beside it. So the rank counts as blocked
     * from the last moment at which it is known to have worked, alike on all ranks, until the background calls end.
     */
    private void addBlocked(Step window, LongColumn starts, LongColumn ends) {
        Calls calls = data.calls();
        int first = firstCall(window.start());
        int last = firstCall(window.end());
        long cut = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        long worked = Long.MIN_VALUE;
        for (int call = first; call < last; call++) {
            if (background.contains(matching.groupOf(rank, call))) {
                cut = end == Long.MIN_VALUE ? calls.start(call) : Math.max(cut, worked);
                end = Math.max(end, calls.end(call));
            } else if (!calls.kind(call).pointToPoint()) {
                worked = calls.end(call);
            }
        }
        // Where that would hide nearly the whole step, taking every call as blocking tells more.
        boolean usable = end > cut && cut - window.start() > (window.end() - window.start()) / 10;
        for (int call = first; call < last; call++) {
            if (!usable || !background.contains(matching.groupOf(rank, call))) {
                starts.add(calls.start(call));
                ends.add(calls.end(call));
            }
        }
        if (usable) {
            starts.add(cut);
            ends.add(end);
        }
    }

    /** Returns the own time of each piece of a window, cut where its kernels or else its calls start. */
    double[] blocks(int window, boolean byKernel) {
        Step step = windows.get(window);
        Intervals blocked = blocked(step.start(), step.end());
        int first = byKernel ? busy.firstAfter(step.start()) : firstCall(step.start());
        int count = (byKernel ? busy.firstAfter(step.end()) : firstCall(step.end())) - first;
        IntToLongFunction cut = i -> i == 0
                ? step.start()
                : i > count
                        ? step.end()
                        : byKernel ? busy.end(first + i - 1) : data.calls().start(first + i - 1);
        return Stats.of(count + 1, i -> (double) (cut.applyAsLong(i + 1)
                - cut.applyAsLong(i)
                - blocked.lengthWithin(cut.applyAsLong(i), cut.applyAsLong(i + 1))));
    }
}
