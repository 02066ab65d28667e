package dev.rankscope.collectives.stats;

import com.google.common.math.LongMath;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;

/** The sizes of one rank's calls, in one meaning for all profilers, and what it takes to turn them into bandwidth. */
final class MessageSizes {
    private final AlignedJob job;
    private final int rank;
    private final Calls calls;

    /** For each kind of call: the factor to the whole message, and that of nccl-tests from algorithm to bus bandwidth. */
    private final int[] shards;

    private final double[] busFactors;
    private final boolean[] timed;

    MessageSizes(AlignedJob job, int rank) {
        this.job = job;
        this.rank = rank;
        calls = job.rank(rank).calls();
        shards = new int[calls.kinds().size()];
        busFactors = new double[shards.length];
        timed = new boolean[shards.length];
        for (int i = 0; i < shards.length; i++) {
            CallKind kind = calls.kinds().get(i);
            int members = members(job, job.groupOfKind(rank, i));
            shards[i] = kind.isSizedByShard() ? members : 1;
            busFactors[i] = switch (kind.type()) {
                case "allReduce" -> 2.0 * (members - 1) / members;
                case "allGather", "reduceScatter", "allToAll", "gather", "scatter" -> (members - 1.0) / members;
                default -> 1;
            };
            // A send on the host returns once its data is buffered, and a group of one moves nothing.
            timed[i] = members > 1 && !(kind.pointToPoint() && kind.track().orElse(null) instanceof Track.HostThread);
        }
    }

    /** A group that is not declared, and in which every captured rank calls, is taken to hold the absent ones too. */
    static int members(AlignedJob job, Communicator group) {
        return group.declared().isEmpty() && group.callers().size() == job.size()
                ? job.size() + job.absent().size()
                : group.size();
    }

    /** Returns the size of the whole message, or -1. */
    long bytes(int kind, int call) {
        long size = calls.hasBytes(call) ? calls.bytes(call) : -1;
        return size < 0 || shards[kind] == 1 ? size : LongMath.saturatedMultiply(size, shards[kind]);
    }

    /** Returns the shortest duration among the call and its captured partners, or -1 if that is no measure of the transfer. */
    long transfer(int kind, int call) {
        return timed[kind] ? job.transferOf(rank, call) : -1;
    }

    double busFactor(int kind) {
        return busFactors[kind];
    }
}
