package dev.rankscope.collectives;

import com.google.common.collect.ImmutableSortedMap;
import dev.rankscope.core.Result;
import java.time.Duration;

/** How long each rank waited for other members of its matched collectives. */
public final class Waits extends Result {
    private final ImmutableSortedMap<Integer, RankWait> byRank;

    /**
     * One rank's waiting.
     *
     * @param collectives how many of its calls are matched collectives
     * @param total each one's duration minus the shortest member's, summed
     */
    public record RankWait(long collectives, Duration total) {}

    Waits(Builder content, ImmutableSortedMap<Integer, RankWait> byRank) {
        super(content);
        this.byRank = byRank;
    }

    /** Returns the waiting of each rank that passes the filters. */
    public ImmutableSortedMap<Integer, RankWait> byRank() {
        return byRank;
    }
}
