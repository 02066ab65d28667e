package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.StepWork;
import dev.rankscope.core.job.AlignedJob;
import java.util.function.IntToLongFunction;

/** Cuts a rank's time into its marked steps, as the device lived them. The windows carry the job's step numbers. */
final class StepWindows {
    private StepWindows() {}

    /**
     * A step ends with the last work that it launched, and the next cannot start before that. {@code resumes} gives, for a
     * step that follows no other, when the device was done with the work before it.
     */
    static ImmutableList<Step> marked(AlignedJob job, int position, boolean onCpu, IntToLongFunction resumes) {
        RankData data = job.rank(position);
        long[] ends = data.compute().steps().stream().mapToLong(StepWork::end).toArray();
        Calls calls = data.calls();
        if (!onCpu) {
            extend(ends, calls);
        }
        ImmutableList.Builder<Step> steps = ImmutableList.builder();
        long previous = Long.MIN_VALUE;
        for (int i = 0; i < ends.length; i++) {
            Step mark = data.steps().get(i);
            // What a loop does between two marks, such as loading data, is part of its step.
            boolean adjoins = follows(data, i) && mark.start() - previous < ends[i] - mark.start();
            long start =
                    adjoins ? previous : Math.max(previous, follows(data, i) ? mark.start() : resumes.applyAsLong(i));
            previous = Math.max(start, ends[i]);
            steps.add(new Step(job.steps().number(position, i), start, previous));
        }
        return steps.build();
    }

    /** Returns whether a step is the next after the one before it, in the same capture. */
    static boolean follows(RankData data, int step) {
        return step > 0
                && data.steps().get(step).number() == data.steps().get(step - 1).number() + 1
                && data.windows().firstAfter(data.steps().get(step).start())
                        == data.windows().firstAfter(data.steps().get(step - 1).start());
    }

    private static void extend(long[] ends, Calls calls) {
        for (int from = 0, to; from < calls.size(); from = to) {
            to = calls.endOfStep(from);
            if (calls.hasStep(from)) {
                ends[calls.step(from)] = Math.max(ends[calls.step(from)], calls.latestEnd(from, to));
            }
        }
    }
}
