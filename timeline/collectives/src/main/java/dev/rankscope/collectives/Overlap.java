package dev.rankscope.collectives;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Order;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds, from communication records alone, the groups whose calls run beside compute. */
final class Overlap {
    private static final long RESOLUTION = 3_000;
    private static final int SAMPLED_RANKS = 64;
    private static final int SAMPLED_CALLS = 4_000;

    private long calls;
    private long enclosing;
    private long paced;
    private long unpaced;

    private Overlap() {}

    static Set<Communicator> backgroundGroups(Matching matching) {
        // Like groups are judged together, or ranks would be measured by different rules.
        Map<Communicator, Set<Object>> likeness = new HashMap<>();
        for (Matched set : matching.sets) {
            if (!set.pointToPoint) {
                Collections.addAll(
                        likeness.computeIfAbsent(set.group, group -> new HashSet<>(Set.of(group.role))),
                        List.of(set.kind(0).type(), set.kind(0).bytes()),
                        Math.round(Math.log(set.size() + 1.0)));
            }
        }
        Map<Set<Object>, Overlap> evidence = new HashMap<>();
        Map<Communicator, Overlap> byGroup = new HashMap<>();
        likeness.forEach((group, key) -> byGroup.put(group, evidence.computeIfAbsent(key, unseen -> new Overlap())));
        for (int rank = 0; rank < matching.ranks.size(); rank += 1 + matching.ranks.size() / SAMPLED_RANKS) {
            observe(matching, rank, byGroup);
        }
        return ImmutableSet.copyOf(
                Maps.filterValues(byGroup, Overlap::isBackground).keySet());
    }

    private static void observe(Matching matching, int rank, Map<Communicator, Overlap> byGroup) {
        Calls calls = matching.ranks.get(rank).calls();
        int period = commonStepLength(calls);
        Overlap[] byKind = new Overlap[calls.kinds().size()];
        for (int kind = 0; kind < byKind.length; kind++) {
            if (!calls.kinds().get(kind).pointToPoint()) {
                byKind[kind] = byGroup.get(matching.groups[rank][kind]);
            }
        }
        int[] twins = IntStream.of(rank + 1, matching.ranks.size() - 1 - rank)
                .filter(other -> other < matching.ranks.size()
                        && matching.ranks.get(other).calls().size() == calls.size())
                .toArray();
        for (int call = 0; call + 1 < Math.min(calls.size(), SAMPLED_CALLS); call++) {
            Overlap seen = byKind[calls.kindIndex(call)];
            if (seen == null) {
                continue;
            }
            seen.calls++;
            seen.enclosing += calls.start(call + 1) > calls.start(call) + RESOLUTION
                            && calls.end(call + 1) < calls.end(call) - RESOLUTION
                    ? 1
                    : 0;
            if (period > 0) {
                seen.compare(calls, call, calls, call + period);
            }
            for (int other : twins) {
                if (matching.groupOf(other, call) != matching.groupOf(rank, call)) {
                    seen.compare(calls, call, matching.ranks.get(other).calls(), call);
                }
            }
        }
    }

    /**
     * Compares a call with its twin in the next step or in a like group. The next call keeps its distance from a blocking
     * call's end, but from a background call's start.
     */
    private void compare(Calls one, int call, Calls other, int twin) {
        if (twin + 1 < other.size()
                && one.kind(call).type().equals(other.kind(twin).type())
                && one.step(call + 1) == one.step(call)
                && Math.abs(one.start(call + 1) - one.end(call)) > 10 * RESOLUTION) {
            long afterStart =
                    Math.abs(one.start(call + 1) - one.start(call) - other.start(twin + 1) + other.start(twin));
            long afterEnd = Math.abs(one.start(call + 1) - one.end(call) - other.start(twin + 1) + other.end(twin));
            paced += 2 * afterEnd + RESOLUTION < afterStart ? 1 : 0;
            unpaced += 2 * afterStart + RESOLUTION < afterEnd ? 1 : 0;
        }
    }

    private static int commonStepLength(Calls calls) {
        Multiset<Integer> perStep = HashMultiset.create();
        int sampled = Math.min(calls.size(), SAMPLED_CALLS);
        for (int from = 0, to; from < sampled; from = to) {
            to = Math.min(sampled, Track.endOfStep(calls, from));
            perStep.add(calls.step(from), to - from);
        }
        return perStep.elementSet().size() < 2
                ? 0
                : (int) Order.median(perStep.entrySet().stream()
                        .mapToLong(Multiset.Entry::getCount)
                        .toArray());
    }

    private boolean isBackground() {
        return 20 * enclosing > calls
                || unpaced - paced > 2.5 * Math.sqrt((double) (paced + unpaced)) + 0.1 * (paced + unpaced);
    }
}
