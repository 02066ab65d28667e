package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.measure.BaselineChanges;
import dev.rankscope.collectives.measure.MeasuredLinks;
import dev.rankscope.core.internal.Differences;
import dev.rankscope.core.job.Communicator;
import java.util.Optional;
import java.util.OptionalDouble;

/** The measurements behind a suspect. Times are nanoseconds per step. */
public sealed interface Observation {
    /** What a slow rank was compared with. */
    enum Reference {
        PEERS,
        STAGES,
        BASELINE
    }

    /**
     * A rank, or the worst of a host's, is slower than its peers.
     *
     * @param share the excess over a normal peer's own time
     * @param judgedSteps how many complete steps the rank has
     */
    record SlowRank(int position, Attribution why, double excess, double share, int judgedSteps, Reference reference)
            implements Observation {}

    /** One rank's pause in one step. */
    record Stall(int position, int step, double excess, Cause cause) {}

    /** Ranks paused so many times; {@code worst} lists the longest pauses. */
    record Stalls(int count, ImmutableList<Stall> worst) implements Observation {}

    /**
     * Some stages work longer than a usual one, the worst by {@code share}.
     *
     * @param work each stage's work
     * @param alone whether the worst has no replica on another machine
     */
    record HeavyStages(ImmutableList<Integer> stages, double share, ImmutableDoubleArray work, boolean alone)
            implements Observation {}

    /** Work deviates by {@code share} from rank to rank, and a step's busiest rank is {@code excess} above the mean. Time grows by {@code elasticity} times the share by which sizes do. */
    record VaryingWork(double share, double excess, ImmutableSortedSet<Integer> alwaysBusier, double elasticity)
            implements Observation {}

    /** Ranks wait for data in turn, and the one that waits longest in a step does so {@code excess} longer than the mean. */
    record VaryingInput(double excess) implements Observation {}

    /** All-to-alls bring some ranks more tokens; the busiest works {@code excess} on those beyond its share. */
    record HotExperts(double excess, double share) implements Observation {}

    /** Evening the peers out would save {@code share} of a step; {@code inWork} says that it is their work that is uneven. */
    record Uneven(double share, boolean inWork) implements Observation {}

    /** A link that the profiler measured, and the GB/s of comparable ones. */
    record MeasuredLink(MeasuredLinks.Pair pair, double usual) implements Observation {
        double lostNanos() {
            return pair.nanos() - pair.bytes() / usual;
        }
    }

    /** Groups that share a rank transfer slowly; the worst takes {@code extra} more than the {@code expected} time. */
    record SlowGroups(
            ImmutableList<Communicator> groups, double expected, double extra, Optional<MeasuredLink> measured)
            implements Observation {}

    /** A group's captured members all wait for an absent one; {@code waiting} is empty where it cannot be measured. */
    record AbsentRank(Communicator group, OptionalDouble waiting) implements Observation {}

    /** Steps take {@code growth} longer than the baseline's, which is {@code share} of those. */
    record Regression(double growth, double share, ImmutableList<Differences.Change<BaselineChanges.Part>> grown)
            implements Observation {}
}
