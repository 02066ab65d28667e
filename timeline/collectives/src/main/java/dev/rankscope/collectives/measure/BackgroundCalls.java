package dev.rankscope.collectives.measure;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds, from communication records alone, the groups whose calls run beside compute. */
final class BackgroundCalls {
    /** A gap must be this many times the clock's resolution for a change in it to show. */
    private static final int VISIBLE_GAP = 10;

    private static final int SAMPLED_RANKS = 64;
    private static final int SAMPLED_CALLS = 4_000;

    private long calls;
    private long enclosing;
    private long paced;
    private long unpaced;

    private BackgroundCalls() {}

    static Set<Communicator> groupsIn(AlignedJob job) {
        // Groups that do the same job are judged together, or ranks would be measured by different rules.
        Map<Communicator, Set<Object>> likeness = new HashMap<>();
        for (MatchedCalls set : job.sets()) {
            if (!set.isPointToPoint()) {
                Collections.addAll(
                        likeness.computeIfAbsent(set.group(), group -> new HashSet<>(Set.of(group.role()))),
                        List.of(set.type(), set.bytes(0)),
                        Math.round(Math.log(set.size() + 1.0)));
            }
        }
        Map<Set<Object>, BackgroundCalls> evidence = new HashMap<>();
        Map<Communicator, BackgroundCalls> byGroup = new HashMap<>();
        likeness.forEach(
                (group, key) -> byGroup.put(group, evidence.computeIfAbsent(key, unseen -> new BackgroundCalls())));
        for (int rank = 0; rank < job.size(); rank += 1 + job.size() / SAMPLED_RANKS) {
            observe(job, rank, byGroup);
        }
        return ImmutableSet.copyOf(
                Maps.filterValues(byGroup, BackgroundCalls::isBackground).keySet());
    }

    private static void observe(AlignedJob job, int rank, Map<Communicator, BackgroundCalls> byGroup) {
        Calls calls = job.rank(rank).calls();
        int period = commonStepLength(calls);
        BackgroundCalls[] byKind = new BackgroundCalls[calls.kinds().size()];
        for (int kind = 0; kind < byKind.length; kind++) {
            if (!calls.kinds().get(kind).pointToPoint()) {
                byKind[kind] = byGroup.get(job.groupOfKind(rank, kind));
            }
        }
        int[] twins = IntStream.of(rank + 1, job.size() - 1 - rank)
                .filter(other -> other < job.size() && job.rank(other).calls().size() == calls.size())
                .toArray();
        for (int call = 0; call + 1 < Math.min(calls.size(), SAMPLED_CALLS); call++) {
            BackgroundCalls seen = byKind[calls.kindIndex(call)];
            if (seen == null) {
                continue;
            }
            seen.calls++;
            seen.enclosing += calls.start(call + 1) > calls.start(call) + Thresholds.CLOCK_RESOLUTION
                            && calls.end(call + 1) < calls.end(call) - Thresholds.CLOCK_RESOLUTION
                    ? 1
                    : 0;
            if (period > 0) {
                seen.compare(calls, call, calls, call + period);
            }
            for (int other : twins) {
                if (job.groupOf(other, call) != job.groupOf(rank, call)) {
                    seen.compare(calls, call, job.rank(other).calls(), call);
                }
            }
        }
    }

    /**
     * Compares a call with its twin in the next step or in a sibling group. The next call keeps its distance from a blocking
     * call's end, but from a background call's start.
     */
    private void compare(Calls one, int call, Calls other, int twin) {
        if (twin + 1 < other.size()
                && one.kind(call).type().equals(other.kind(twin).type())
                && stepOf(one, call + 1) == stepOf(one, call)
                && Math.abs(one.start(call + 1) - one.end(call)) > VISIBLE_GAP * Thresholds.CLOCK_RESOLUTION) {
            long afterStart =
                    Math.abs(one.start(call + 1) - one.start(call) - other.start(twin + 1) + other.start(twin));
            long afterEnd = Math.abs(one.start(call + 1) - one.end(call) - other.start(twin + 1) + other.end(twin));
            paced += 2 * afterEnd + Thresholds.CLOCK_RESOLUTION < afterStart ? 1 : 0;
            unpaced += 2 * afterStart + Thresholds.CLOCK_RESOLUTION < afterEnd ? 1 : 0;
        }
    }

    private static int commonStepLength(Calls calls) {
        Multiset<Integer> perStep = HashMultiset.create();
        int sampled = Math.min(calls.size(), SAMPLED_CALLS);
        for (int from = 0, to; from < sampled; from = to) {
            to = Math.min(sampled, calls.endOfStep(from));
            perStep.add(stepOf(calls, from), to - from);
        }
        return perStep.elementSet().size() < 2
                ? 0
                : (int) Quantile.lowerMedian(perStep.entrySet().stream()
                        .mapToLong(Multiset.Entry::getCount)
                        .toArray());
    }

    private boolean isBackground() {
        return enclosing > Thresholds.ENCLOSING_SHARE * calls
                || unpaced - paced
                        > Thresholds.PACING_SIGMAS * Math.sqrt((double) (paced + unpaced))
                                + Thresholds.PACING_MARGIN * (paced + unpaced);
    }

    private static int stepOf(Calls calls, int call) {
        return calls.hasStep(call) ? calls.step(call) : -1;
    }
}
