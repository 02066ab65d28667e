package dev.rankscope.collectives;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import java.util.List;

/** Collectives of one type in one group, or transfers between two ranks. Row k is call k of each member's track. */
final class Matched {
    final Communicator group;
    final ImmutableList<Track> members;
    final boolean pointToPoint;

    /** The number of row 0 among all rows of the profile. */
    final int firstId;

    private final Track[] tracks;

    Matched(Communicator group, List<Track> members, int firstId) {
        this.group = group;
        this.members = ImmutableList.copyOf(members);
        this.pointToPoint = members.get(0).kind(0).pointToPoint();
        this.firstId = firstId;
        tracks = members.toArray(Track[]::new);
    }

    int size() {
        return tracks[0].size();
    }

    /** A collective seen on one member only is kept, to notice absent ranks, but it is not matched. */
    boolean isCollective() {
        return !pointToPoint && members.size() > 1;
    }

    CallKind kind(int row) {
        return tracks[0].kind(row);
    }

    int step(int row) {
        return tracks[0].step(row);
    }

    String name(int row) {
        int sequence = tracks[0].sequence(row);
        return kind(row).prefix()
                + (sequence == Calls.UNNUMBERED ? row : sequence)
                + kind(row).suffix();
    }

    void durations(int row, long[] into) {
        for (int member = 0; member < into.length; member++) {
            into[member] = tracks[member].duration(row);
        }
    }
}
