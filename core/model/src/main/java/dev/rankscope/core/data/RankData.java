package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.function.UnaryOperator;

/**
 * What one rank yields: compact, immutable and serialisable. Parts that were not asked for may be empty.
 *
 * @param groups the groups that the rank declares
 * @param steps the marked steps, in order of time
 * @param warnings every loss and repair, each naming its file
 */
public record RankData(
        Origin origin,
        ImmutableList<Group> groups,
        ImmutableList<Step> steps,
        Calls calls,
        Compute compute,
        Slices slices,
        ImmutableList<Link> links,
        ImmutableList<String> warnings)
        implements Serializable {

    /** Returns the global rank. */
    public int rank() {
        return origin.rank();
    }

    RankData withMessages(UnaryOperator<String> change) {
        return new RankData(
                new Origin(
                        change.apply(origin.source()),
                        origin.rank(),
                        origin.worldSize(),
                        origin.hostId(),
                        origin.hostName(),
                        origin.device()),
                groups,
                steps,
                calls,
                compute,
                slices,
                links,
                warnings.stream().map(change).collect(toImmutableList()));
    }

    @Override
    public String toString() {
        return "rank " + rank() + ": " + Text.count(steps.size(), "step") + ", " + Text.count(calls.size(), "call")
                + ", from " + origin.source();
    }
}
