package dev.rankscope.microbatch;

import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.Kernels;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Measures one rank's passes: where each ran on the device, and how long without waiting for other ranks. */
final class PassTimer {
    private final RankData rank;
    private final Kernels kernels;
    private final int[] byLaunch;
    private final Intervals blocked;

    /** At index i, when the backlog and the first i kernels by launch had ended. */
    private final long[] done;

    PassTimer(RankData rank) {
        this.rank = rank;
        kernels = rank.kernels();
        int backlog = kernels.backlog();
        byLaunch = Arrays.stream(Order.by(kernels.size(), kernels::launch))
                .filter(kernel -> kernel >= backlog)
                .toArray();
        done = new long[byLaunch.length + 1];
        done[0] = IntStream.range(0, backlog).mapToLong(kernels::end).max().orElse(Long.MIN_VALUE);
        for (int i = 0; i < byLaunch.length; i++) {
            done[i + 1] = Math.max(done[i], kernels.end(byLaunch[i]));
        }
        Calls calls = rank.calls();
        // A receive on the host stays open while its caller works on, and passes are trimmed of the wait for it.
        int[] waits = IntStream.range(0, calls.size())
                .filter(call ->
                        !calls.kind(call).pointToPoint() || rank.compute().onDevice())
                .toArray();
        // Without a record of compute, an open call may have compute beside it.
        blocked = rank.compute().busy().size() == 0
                ? Intervals.NONE
                : Intervals.union(waits.length, i -> calls.start(waits[i]), i -> calls.end(waits[i]))
                        .minus(rank.compute().busy());
    }

    /** Collectives are left out of the span, since they may be prefetched for the next pass or outlast this one. */
    Pass measure(Pass pass) {
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        for (int at = launchedBefore(pass.start());
                at < byLaunch.length && kernels.launch(byLaunch[at]) < pass.end();
                at++) {
            if (kernels.category(byLaunch[at]) == Kernels.Category.COMPUTE) {
                first = Math.min(first, kernels.start(byLaunch[at]));
                last = Math.max(last, kernels.end(byLaunch[at]));
            }
        }
        Optional<Pass.Span> onDevice = first <= last ? Optional.of(new Pass.Span(first, last)) : Optional.empty();
        Pass.Span span = onDevice.orElseGet(pass::span);
        long size = rank.workload().within(pass.start(), pass.end());
        return new Pass(
                pass.phase(),
                pass.start(),
                pass.end(),
                onDevice,
                span.end() - span.start() - blocked.lengthWithin(span.start(), span.end()),
                size > 0 ? OptionalLong.of(size) : OptionalLong.empty());
    }

    private int launchedBefore(long time) {
        return Order.floor(byLaunch.length, i -> kernels.launch(byLaunch[i]), time - 1) + 1;
    }

    /** Puts each end of a host's range off until the device has caught up with it. */
    Pass.Span settled(long start, long end) {
        return new Pass.Span(Math.max(start, done[launchedBefore(start)]), Math.max(end, done[launchedBefore(end)]));
    }
}
