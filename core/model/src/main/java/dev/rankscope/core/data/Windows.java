package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.internal.LongColumn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** Compares and joins the capture windows of one rank. */
final class Windows {
    private Windows() {}

    /** Returns when the window's steps start, or else its calls or slices; 0 if it has none. */
    static long start(RankData window) {
        if (!window.steps().isEmpty()) {
            return window.steps().get(0).start();
        }
        return window.calls().size() > 0
                ? window.calls().start(0)
                : window.slices().size() > 0 ? window.slices().start(0) : 0;
    }

    static long end(RankData window) {
        if (!window.steps().isEmpty()) {
            return window.steps().reverse().get(0).end();
        }
        return window.calls().size() > 0 ? window.calls().end(window.calls().size() - 1) : start(window);
    }

    /** Returns a value that copies of one capture share. */
    static List<Object> fingerprint(RankData window) {
        long times = 0;
        for (int i = 0; i < window.calls().size(); i++) {
            times = 31 * (31 * times + window.calls().start(i)) + window.calls().end(i);
        }
        return List.of(
                window.origin().hostId(),
                window.origin().device(),
                window.steps(),
                start(window),
                times,
                window.slices().size(),
                window.compute().busy().size());
    }

    /** Joins windows that follow each other in time. The gaps between them belong to no step. */
    static RankData join(List<RankData> windows) {
        List<Step> steps = new ArrayList<>();
        Set<Group> groups = new LinkedHashSet<>();
        ImmutableLongArray.Builder stepEnds = ImmutableLongArray.builder();
        CallLog calls = new CallLog();
        SliceLog slices = new SliceLog(Needs.slices(List.of("")));
        Totals.Builder kernels = new Totals.Builder();
        Totals.Builder host = new Totals.Builder();
        LongColumn busy = new LongColumn();
        for (RankData window : windows) {
            int before = steps.size();
            IntUnaryOperator shifted = step -> step < 0 ? step : step + before;
            steps.addAll(window.steps());
            groups.addAll(window.groups());
            stepEnds.addAll(window.compute().stepEnds());
            kernels.addAll(window.compute().kernels(), shifted);
            host.addAll(window.compute().host(), shifted);
            copyEvents(window, calls, slices, busy);
        }
        boolean onDevice = windows.stream().anyMatch(window -> window.compute().onDevice());
        Intervals joinedBusy = Intervals.union(busy.size() / 2, i -> busy.get(2 * i), i -> busy.get(2 * i + 1));
        return new RankData(
                windows.get(0).origin(),
                ImmutableList.copyOf(groups),
                ImmutableList.copyOf(steps),
                calls.build(steps, 0),
                new Compute(joinedBusy, onDevice, stepEnds.build(), kernels.build(), host.build()),
                slices.digest(steps, 0, false).slices(),
                windows.stream().flatMap(window -> window.links().stream()).collect(toImmutableList()),
                windows.stream().flatMap(window -> window.warnings().stream()).collect(toImmutableList()));
    }

    private static void copyEvents(RankData window, CallLog calls, SliceLog slices, LongColumn busy) {
        Calls from = window.calls();
        for (int i = 0; i < from.size(); i++) {
            long launch = from.step(i) < 0
                    ? Long.MIN_VALUE
                    : window.steps().get(from.step(i)).start();
            calls.add(from.kind(i), from.sequence(i), launch, from.start(i), from.end(i));
        }
        Slices host = window.slices();
        for (int i = 0; i < host.size(); i++) {
            slices.add(
                    host.isOutermostOperator(i) ? SliceLog.OPERATOR : SliceLog.RANGE,
                    host.name(i),
                    host.thread(i),
                    host.start(i),
                    host.end(i),
                    host.sequence(i));
        }
        Intervals working = window.compute().busy();
        for (int i = 0; i < working.size(); i++) {
            busy.add(working.start(i));
            busy.add(working.end(i));
        }
    }
}
