package dev.rankscope.collectives.measure;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One rank's time, cut into steps and split into blocked and own. Immutable.
 *
 * <p>A rank is blocked while a call is open and nothing computes. The rest is its own, so delay that it inherited
 * drops out, however many groups it crossed.
 */
public final class RankTimeline {
    private final AlignedJob job;
    private final int position;
    private final Calls calls;
    private final ImmutableList<Step> windows;
    private final Intervals busy;
    private final OptionalDouble standIns;
    private final Set<Communicator> background;
    private final Intervals hidden;

    /** {@code standIns} is how many steps the capture holds, or empty if the windows are its marked steps, index for index. */
    RankTimeline(
            AlignedJob job,
            int position,
            ImmutableList<Step> windows,
            OptionalDouble standIns,
            Intervals busy,
            Set<Communicator> background,
            Intervals hidden) {
        this.job = job;
        this.position = position;
        this.windows = windows;
        this.standIns = standIns;
        this.busy = busy;
        this.background = background;
        this.hidden = hidden;
        calls = job.rank(position).calls();
    }

    RankTimeline withHidden(Intervals waits) {
        return new RankTimeline(job, position, windows, standIns, busy, background, waits);
    }

    /** Returns when it waited outside any recorded call. */
    Intervals hidden() {
        return hidden;
    }

    OptionalDouble standIns() {
        return standIns;
    }

    /** Returns when its host waited for the device. */
    public Intervals hostBlocked() {
        return job.rank(position).compute().hostBlocked();
    }

    public Calls calls() {
        return calls;
    }

    /** Returns the steps on the device's time. */
    public ImmutableList<Step> windows() {
        return windows;
    }

    /** Returns when it computed, which is never unless every rank's compute is known. */
    public Intervals busy() {
        return busy;
    }

    boolean isMarked() {
        return standIns.isEmpty();
    }

    /** Returns the first call that starts at or after a moment. */
    public int firstCall(long time) {
        return calls.firstFrom(time);
    }

    /** Returns when the rank was blocked between two moments. It is not kept, since it is as large as the calls. */
    public Intervals blocked(long from, long to) {
        if (background.isEmpty()) {
            Intervals inCalls = inCalls(from, to).minus(busy);
            return hidden.lengthWithin(from, to) == 0 ? inCalls : Intervals.union(List.of(inCalls, hidden));
        }
        LongArrayList starts = new LongArrayList();
        LongArrayList ends = new LongArrayList();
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
    private void addBlocked(Step window, LongArrayList starts, LongArrayList ends) {
        int first = firstCall(window.start());
        int last = firstCall(window.end());
        long cut = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        long worked = Long.MIN_VALUE;
        for (int call = first; call < last; call++) {
            if (background.contains(job.groupOf(position, call))) {
                cut = end == Long.MIN_VALUE ? calls.start(call) : Math.max(cut, worked);
                end = Math.max(end, calls.end(call));
            } else if (!calls.kind(call).pointToPoint()) {
                worked = calls.end(call);
            }
        }
        boolean usable =
                end > cut && cut - window.start() > Thresholds.LEAST_VISIBLE_STEP * (window.end() - window.start());
        for (int call = first; call < last; call++) {
            if (!usable || !background.contains(job.groupOf(position, call))) {
                starts.add(calls.start(call));
                ends.add(calls.end(call));
            }
        }
        if (usable) {
            starts.add(cut);
            ends.add(end);
        }
    }

    /** Returns the own time of each block of a window, which is cut where its kernels end or else where its calls start. */
    double[] blocks(int window, boolean byKernel) {
        Step step = windows.get(window);
        Intervals blocked = blocked(step.start(), step.end());
        int first = byKernel ? busy.firstAfter(step.start()) : firstCall(step.start());
        int count = (byKernel ? busy.firstAfter(step.end()) : firstCall(step.end())) - first;
        double[] blocks = new double[count + 1];
        long from = step.start();
        for (int i = 0; i <= count; i++) {
            long to = i == count ? step.end() : byKernel ? busy.end(first + i) : calls.start(first + i);
            blocks[i] = (double) (to - from - blocked.lengthWithin(from, to));
            from = to;
        }
        return blocks;
    }

    /** Returns the compute in each block of a window, which is cut where its calls start. */
    double[] busyBlocks(int window) {
        Step step = windows.get(window);
        int first = firstCall(step.start());
        int count = firstCall(step.end()) - first;
        return Samples.of(count + 1, i -> (double) busy.lengthWithin(
                i == 0 ? step.start() : calls.start(first + i - 1), i == count ? step.end() : calls.start(first + i)));
    }

    boolean hasBackground() {
        return !background.isEmpty();
    }

    /** Returns whether a call is taken to run beside compute that was not recorded. */
    public boolean isBackground(int call) {
        return background.contains(job.groupOf(position, call));
    }

    /** Returns whether background calls begin so early in a window that they hide nearly all of its work. */
    boolean isObscured(int window) {
        Step step = windows.get(window);
        return IntStream.range(
                        firstCall(step.start()),
                        firstCall(step.start() + (long) (Thresholds.LEAST_VISIBLE_STEP * (step.end() - step.start()))))
                .anyMatch(this::isBackground);
    }

    /** Returns when any call was open, between two moments. */
    Intervals inCalls(long from, long to) {
        int first = firstCall(from);
        while (first > 0 && calls.end(first - 1) > from) {
            first--;
        }
        int offset = first;
        return Intervals.union(firstCall(to) - offset, i -> calls.start(offset + i), i -> calls.end(offset + i));
    }
}
