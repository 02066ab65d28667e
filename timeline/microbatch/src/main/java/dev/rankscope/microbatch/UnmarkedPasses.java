package dev.rankscope.microbatch;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.rankscope.core.data.Slices;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a task that has no forward marker. Operators form runs between sends, receives and autograd slices, and a run is
 * a forward if it holds the last operator with a sequence number that an autograd slice uses.
 */
final class UnmarkedPasses {
    private static final class Run {
        final boolean backward;
        final long start;
        long end;
        boolean used;

        /** For a backward, the forward that it belongs to. */
        @Nullable
        Run owner;

        Run(boolean backward, long start) {
            this.backward = backward;
            this.start = start;
        }
    }

    private final Window window;
    private final Slices slices;
    private final int thread;
    private final List<Run> runs = new ArrayList<>();
    private final Map<Long, Run> bySequence = new HashMap<>();
    private @Nullable Run forward;
    private @Nullable Run backward;
    private boolean exchanges;

    UnmarkedPasses(Window window) {
        this.window = window;
        slices = window.slices();
        Multiset<Integer> threads = LinkedHashMultiset.create();
        IntStream.range(window.from(), window.to())
                .filter(this::isForwardOperator)
                .limit(10_000)
                .forEach(i -> threads.add(slices.thread(i)));
        thread = threads.elementSet().stream()
                .max(Comparator.comparingInt(threads::count))
                .orElse(-1);
    }

    /** Returns how many backward passes had no forward. */
    int cut(PassSink sink) {
        for (int i = window.from(); i < window.to(); i++) {
            if (window.mark(i) == Mark.AUTOGRAD) {
                autograd(i);
            } else if (window.mark(i) == Mark.EXCHANGE && slices.isOutermostOperator(i)) {
                exchanges = true;
                forward = null;
                backward = null;
            } else if (isForwardOperator(i)
                    && slices.thread(i) == thread
                    && (backward == null || window.start(i) >= backward.end)) {
                Run run = forward == null ? begin(false, i) : forward;
                run.end = window.end(i);
                bySequence.put(slices.sequence(i).orElseThrow(), run);
                forward = run;
                backward = null;
            }
        }
        // Without any backward, what runs between a stage's receive and send is a forward all the same.
        boolean inference = exchanges && runs.stream().noneMatch(run -> run.backward);
        long longest = runs.stream().mapToLong(run -> run.end - run.start).max().orElse(0);
        int orphans = 0;
        for (Run run : runs) {
            if (run.backward ? run.owner != null : run.used || (inference && run.end - run.start > longest / 4)) {
                sink.pass(run.backward ? Phase.BACKWARD : Phase.FORWARD, run.start, run.end);
            } else if (run.backward) {
                orphans++;
            }
        }
        return orphans;
    }

    private void autograd(int slice) {
        if (backward != null && window.start(slice) < backward.end) {
            return;
        }
        Run owner = bySequence.get(slices.sequence(slice).orElse(-1));
        Run run = backward;
        if (run == null || (owner != null && run.owner != null && owner != run.owner)) {
            run = begin(true, slice);
        }
        if (owner != null) {
            owner.used = true;
            run.owner = owner;
        }
        run.end = window.end(slice);
        backward = run;
        forward = null;
    }

    private Run begin(boolean isBackward, int slice) {
        Run run = new Run(isBackward, window.start(slice));
        runs.add(run);
        return run;
    }

    private boolean isForwardOperator(int slice) {
        return slices.isOutermostOperator(slice)
                && slices.sequence(slice).isPresent()
                && window.mark(slice) == Mark.OTHER;
    }
}
