package dev.rankscope.core.job;

import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** Tells a ring, as context parallelism uses, from a pipeline. Both send and receive, but a ring's members do the same work. */
final class Rings {
    private static final Pattern ROLE =
            Pattern.compile("(?i)(?:.*[_ -])?(?:cp|sp|ep|tp|ring|context|sequence|expert|tensor)(?:[_ -].*)?");

    /** Share of the busiest member's calls that each member of a ring makes. A pipeline's ends make about half. */
    private static final double LIKE_COUNTS = 0.8;

    private Rings() {}

    /** A member's sends and receives in a group: how many there are, and whether a step's first send needs no receive before it. */
    private record Habit(int calls, boolean batchesOnly, boolean sendsAtOnce) {}

    static boolean isRing(Communicator group, List<RankData> ranks, Communicator[][] groups) {
        if (ROLE.matcher(group.role()).matches()) {
            return true;
        }
        List<Habit> habits = new ArrayList<>();
        for (int position : group.callers) {
            Habit habit = habit(ranks.get(position).calls(), kind -> groups[position][kind] == group);
            if (habit.calls > 0 && !habit.batchesOnly && !habit.sendsAtOnce) {
                return false;
            }
            habits.add(habit);
        }
        // Where batches hide their directions, a pipeline still shows by its two ends, which have one neighbour each.
        return habits.size() > 1
                && (habits.stream().noneMatch(Habit::batchesOnly)
                        || (habits.size() > 2
                                && habits.stream().mapToInt(Habit::calls).min().orElse(0)
                                        > LIKE_COUNTS
                                                * habits.stream()
                                                        .mapToInt(Habit::calls)
                                                        .max()
                                                        .orElse(0)));
    }

    private static Habit habit(Calls calls, IntPredicate inGroup) {
        // A capture may begin anywhere, so a later step is looked at where there is one.
        int from = calls.size() > 0 && calls.endOfStep(0) < calls.size() ? calls.endOfStep(0) : 0;
        int count = 0;
        long sendStart = Long.MAX_VALUE;
        long receiveEnd = Long.MAX_VALUE;
        for (int call = 0; call < calls.size(); call++) {
            CallKind kind = calls.kind(call);
            if (kind.pointToPoint() && inGroup.test(calls.kindIndex(call))) {
                count++;
                sendStart =
                        call >= from && kind.type().equals("send") ? Math.min(sendStart, calls.start(call)) : sendStart;
                receiveEnd = call >= from && kind.type().equals("receive")
                        ? Math.min(receiveEnd, calls.end(call))
                        : receiveEnd;
            }
        }
        return new Habit(count, sendStart == receiveEnd, sendStart < receiveEnd && receiveEnd < Long.MAX_VALUE);
    }
}
