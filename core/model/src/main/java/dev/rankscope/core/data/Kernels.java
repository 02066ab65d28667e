package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.OptionalInt;

/** One rank's kernels and copies, by start time, in epoch nanoseconds. Empty unless {@link Needs.Part#KERNELS} was asked for. */
public final class Kernels implements Serializable {
    /** The name for a replay of a CUDA graph whose kernels were not recorded. */
    public static final String GRAPH = "(CUDA graph)";

    private static final long serialVersionUID = 1;
    private static final ImmutableList<Category> CATEGORIES = ImmutableList.copyOf(Category.values());

    private final EventColumns events;
    private final Launches launches;

    /** What a piece of device work does. */
    public enum Category {
        /** A kernel that computes. */
        COMPUTE,
        /** A copy or a memset. */
        COPY,
        /** A kernel that communicates, and so may wait for other ranks. It is among the rank's calls too. */
        COMMUNICATION
    }

    Kernels(EventColumns events, Launches launches) {
        this.events = events;
        this.launches = launches;
    }

    /** Returns the number of kernels and copies. */
    public int size() {
        return events.start.length;
    }

    /** Returns the distinct names. */
    public ImmutableList<String> names() {
        return events.names;
    }

    /** Returns the position of a kernel's name in {@link #names}. */
    public int nameIndex(int kernel) {
        return events.name[kernel];
    }

    /** Returns a kernel's name. */
    public String name(int kernel) {
        return events.names.get(events.name[kernel]);
    }

    /** Returns what a kernel does. */
    public Category category(int kernel) {
        return CATEGORIES.get(events.category[kernel]);
    }

    /** Returns the stream on which a kernel ran. */
    public Track track(int kernel) {
        return events.tracks.get(events.track[kernel]);
    }

    /** Returns when a kernel starts. */
    public long start(int kernel) {
        return events.start[kernel];
    }

    /** Returns when a kernel ends. */
    public long end(int kernel) {
        return events.end[kernel];
    }

    /** Returns when the host launched a kernel, or its start where that was not recorded. */
    public long launch(int kernel) {
        return start(kernel) - launches.lead().get(kernel);
    }

    /** Returns how many of the first kernels were launched before the capture began. It takes linear time. */
    public int backlog() {
        return LaunchLinker.backlog(size(), kernel -> launch(kernel) < start(kernel));
    }

    /** Returns the row of the runtime call that launched a kernel among the rank's slices. */
    public OptionalInt launchedBy(int kernel) {
        return launches.sliceOf(kernel);
    }

    @Override
    public String toString() {
        return Text.count(size(), "kernel");
    }
}
