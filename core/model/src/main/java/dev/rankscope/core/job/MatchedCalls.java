package dev.rankscope.core.job;

import com.google.common.collect.ImmutableList;
import java.util.Arrays;
import java.util.List;

/** Collectives of one type in one group, or transfers between two ranks. Row k is call k of each member. Immutable. */
public final class MatchedCalls {
    private final Communicator group;
    private final ImmutableList<CallSequence> members;
    private final CallSequence[] sequences;
    private final int firstId;
    private final long[] shortest;

    MatchedCalls(Communicator group, List<CallSequence> members, int firstId) {
        this.group = group;
        this.members = ImmutableList.copyOf(members);
        this.firstId = firstId;
        sequences = members.toArray(CallSequence[]::new);
        shortest = new long[sequences[0].size()];
        Arrays.fill(shortest, Long.MAX_VALUE);
        for (CallSequence member : sequences) {
            for (int row = 0; row < shortest.length; row++) {
                shortest[row] = Math.min(shortest[row], member.duration(row));
            }
        }
    }

    public Communicator group() {
        return group;
    }

    public ImmutableList<CallSequence> members() {
        return members;
    }

    public int size() {
        return shortest.length;
    }

    /** Returns a row's number among all rows of the job. */
    public int id(int row) {
        return firstId + row;
    }

    public String type() {
        return sequences[0].kind(0).type();
    }

    public boolean isPointToPoint() {
        return sequences[0].kind(0).pointToPoint();
    }

    /** A collective seen on one member only is kept, to notice absent ranks, but it is not matched. */
    public boolean isCollective() {
        return !isPointToPoint() && sequences.length > 1;
    }

    /** Returns the shortest member's duration. That member came last and waited for nobody, so it is the transfer. */
    public long shortest(int row) {
        return shortest[row];
    }

    /** Returns the size that the first member gives a row, or -1. */
    public long bytes(int row) {
        return sequences[0].bytes(row);
    }

    public String name(int row) {
        int number = sequences[0].number(row);
        return sequences[0].kind(row).name(number == CallSequence.UNNUMBERED ? row : number);
    }

    public void durations(int row, long[] into) {
        for (int member = 0; member < into.length; member++) {
            into[member] = sequences[member].duration(row);
        }
    }
}
