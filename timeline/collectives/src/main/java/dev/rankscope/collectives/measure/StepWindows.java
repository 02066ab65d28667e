package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import java.util.HashMap;
import java.util.Map;

/** Cuts a rank's time into steps, as the device lived them. The windows carry the job's step numbers. */
final class StepWindows {
    private StepWindows() {}

    /** A step ends with the last work that it launched, and the next cannot start before that. */
    static ImmutableList<Step> marked(AlignedJob job, int position, boolean onCpu) {
        RankData data = job.rank(position);
        long[] ends = data.compute().stepEnds().toArray();
        Calls calls = data.calls();
        for (int call = 0; call < calls.size() && !onCpu; call++) {
            if (calls.hasStep(call)) {
                ends[calls.step(call)] = Math.max(ends[calls.step(call)], calls.end(call));
            }
        }
        ImmutableList.Builder<Step> steps = ImmutableList.builder();
        long previous = Long.MIN_VALUE;
        for (int i = 0; i < ends.length; i++) {
            long start = Math.max(previous, data.steps().get(i).start());
            previous = Math.max(start, ends[i]);
            steps.add(new Step(job.steps().number(position, i), start, previous));
        }
        return steps.build();
    }

    /** Picks each rank's rarest recurring collective, to stand in for step marks. */
    static Map<Integer, CallSequence> markers(AlignedJob job) {
        Map<Integer, CallSequence> markers = new HashMap<>();
        job.sets().stream()
                .filter(set -> set.isCollective() && set.size() >= Thresholds.FEWEST_RECURRENCES)
                .flatMap(set -> set.members().stream())
                .forEach(member -> markers.merge(member.position(), member, (a, b) -> a.size() <= b.size() ? a : b));
        return markers;
    }

    static ImmutableList<Step> between(CallSequence marker) {
        int stride = (marker.size() + Thresholds.MOST_STAND_INS - 1) / Thresholds.MOST_STAND_INS;
        ImmutableList.Builder<Step> steps = ImmutableList.builder();
        for (int i = stride; i < marker.size(); i += stride) {
            steps.add(new Step(i / stride, marker.end(i - stride), Math.max(marker.end(i - stride), marker.end(i))));
        }
        return steps.build();
    }
}
