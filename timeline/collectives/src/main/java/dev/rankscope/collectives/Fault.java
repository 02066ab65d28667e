package dev.rankscope.collectives;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import java.util.Optional;

/**
 * One finding of a diagnosis, as typed values.
 *
 * @param finding its ranks, its words and its saving
 * @param cause where the time goes, for a slow rank or host
 * @param hosts the names of the machines concerned, as far as they are known
 * @param steps the numbers of the steps in which it was seen
 * @param victims the other ranks that it holds up
 * @param through the names of the groups through which the delay reaches them
 */
public record Fault(
        FindingKind kind,
        Finding finding,
        Optional<Cause> cause,
        Confidence confidence,
        ImmutableList<String> hosts,
        ImmutableSortedSet<Integer> steps,
        ImmutableSortedSet<Integer> victims,
        ImmutableList<String> through) {

    /** Returns whether it blames its ranks: whether it is a slow rank or a slow host. */
    public boolean isCulprit() {
        return kind == FindingKind.SLOW_RANK || kind == FindingKind.SLOW_HOST;
    }

    @Override
    public String toString() {
        return finding.toString();
    }
}
