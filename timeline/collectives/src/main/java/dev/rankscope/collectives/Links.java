package dev.rankscope.collectives;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.Result;
import java.time.Duration;

/** The bandwidth between pairs of ranks, where the profiler measured it. */
public final class Links extends Result {
    private final ImmutableList<Traffic> traffic;

    /**
     * What one rank sent another within one group, over the whole capture.
     *
     * @param transport such as {@code HCCS} or {@code RDMA}
     */
    public record Traffic(int from, int to, String group, String transport, long bytes, Duration transit) {
        /** Returns the bandwidth in bytes per second. */
        public double bytesPerSecond() {
            return 1e9 * bytes / transit.toNanos();
        }
    }

    Links(Builder content, ImmutableList<Traffic> traffic) {
        super(content);
        this.traffic = traffic;
    }

    /** Returns every measured link. */
    public ImmutableList<Traffic> traffic() {
        return traffic;
    }
}
