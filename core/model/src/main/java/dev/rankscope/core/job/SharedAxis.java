package dev.rankscope.core.job;

import java.util.HashMap;
import java.util.Map;

/** One time axis for several ranks, which counts from the first of their events. Immutable. */
public final class SharedAxis {
    private final AlignedJob job;
    private final boolean tied;
    private final Map<Integer, Long> origins = new HashMap<>();

    /** Takes when each of some ranks begins, on its own clock, by position. */
    public SharedAxis(AlignedJob job, Map<Integer, Long> beginnings) {
        this.job = job;
        tied = beginnings.keySet().stream().map(job.clocks()::root).distinct().count() == 1;
        beginnings.forEach((position, time) -> origins.merge(domain(position), aligned(position, time), Math::min));
    }

    private int domain(int position) {
        return tied ? 0 : job.topology().host(position);
    }

    private long aligned(int position, long time) {
        return tied ? job.clocks().align(position, time) : time;
    }

    /** Returns whether all ranks are on one clock. Where no calls tie their clocks, each host counts from its own first event. */
    public boolean isOneClock() {
        return origins.size() <= 1;
    }

    /** Returns where a moment of a rank's clock lies on the axis. */
    public long at(int position, long time) {
        return aligned(position, time) - origins.getOrDefault(domain(position), 0L);
    }
}
