package dev.rankscope.collectives.measure;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.job.AlignedJob;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Work that the devices still had to do when a capture began. A host that runs ahead marks its first step while its
 * device is busy with steps that the profile lacks, and that time is neither idle nor part of the step. Immutable.
 */
final class Backlog {
    private final AlignedJob job;

    /** The moments, on the common clock, at which the ranks of a stage that had a backlog were through with it. */
    private final Map<Place, Long> usualEnd;

    private record Place(int clock, int stage, int step) {}

    Backlog(AlignedJob job) {
        this.job = job;
        ListMultimap<Place, Long> ends = ArrayListMultimap.create();
        for (int rank = 0; rank < job.size(); rank++) {
            for (int step = 0; step < job.rank(rank).steps().size(); step++) {
                if (!StepWindows.follows(job.rank(rank), step) && isBehind(rank, step)) {
                    ends.put(place(rank, step), job.clocks().align(rank, firstWork(rank, step)));
                }
            }
        }
        usualEnd = ImmutableMap.copyOf(
                Maps.transformValues(ends.asMap(), moments -> Quantile.lowerMedian(Longs.toArray(moments))));
    }

    private Place place(int rank, int step) {
        return new Place(
                job.clocks().root(rank), job.topology().stage(rank), job.steps().number(rank, step));
    }

    /** Returns the first call of a step, if it ran before the step's first kernel, as a prefetch or a receive does. */
    private OptionalInt leadingCall(int rank, int step) {
        Calls calls = job.rank(rank).calls();
        long firstKernel = job.rank(rank).compute().steps().get(step).firstStart();
        long mark = job.rank(rank).steps().get(step).start();
        for (int call = Order.floor(calls.size(), calls::start, mark - 1) + 1;
                call < calls.size() && calls.start(call) < firstKernel;
                call++) {
            if (calls.launch(call) >= mark && calls.launch(call) < calls.start(call)) {
                return OptionalInt.of(call);
            }
        }
        return OptionalInt.empty();
    }

    private long firstWork(int rank, int step) {
        OptionalInt call = leadingCall(rank, step);
        return call.isPresent()
                ? job.rank(rank).calls().start(call.getAsInt())
                : job.rank(rank).compute().steps().get(step).firstStart();
    }

    private boolean isBehind(int rank, int step) {
        OptionalInt call = leadingCall(rank, step);
        long launch = call.isPresent()
                ? job.rank(rank).calls().launch(call.getAsInt())
                : job.rank(rank).compute().steps().get(step).firstLaunch();
        return firstWork(rank, step) - launch > Thresholds.BACKLOG_LEAD;
    }

    /** Returns when a step begins on a rank's device. A rank whose host came late had the same backlog as its peers. */
    long end(int rank, int step) {
        if (isBehind(rank, step)) {
            return firstWork(rank, step);
        }
        long mark = job.rank(rank).steps().get(step).start();
        Long usual = usualEnd.get(place(rank, step));
        return usual == null
                ? mark
                : Math.max(
                        mark,
                        Math.min(
                                firstWork(rank, step),
                                mark + usual - job.clocks().align(rank, mark)));
    }
}
