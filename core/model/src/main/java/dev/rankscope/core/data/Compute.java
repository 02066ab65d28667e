package dev.rankscope.core.data;

import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableLongArray;
import java.io.Serializable;
import java.util.List;

/** A digest of when a rank computed, and on what. It is far smaller than the kernels and slices behind it. Immutable. */
public final class Compute implements Serializable {
    private static final long serialVersionUID = 2;

    private final Intervals busy;
    private final boolean onDevice;
    private final ImmutableLongArray stepEnds;
    private final Totals kernels;
    private final Totals host;

    Compute(Intervals busy, boolean onDevice, ImmutableLongArray stepEnds, Totals kernels, Totals host) {
        this.busy = busy;
        this.onDevice = onDevice;
        this.stepEnds = stepEnds;
        this.kernels = kernels;
        this.host = host;
    }

    /** Returns whether a host slice is the fetching of a batch. Nested slices count towards it. */
    public static boolean isDataLoading(String name) {
        return name.contains("DataLoader") || name.startsWith("dataloader");
    }

    /** Returns whether a host slice is a garbage collection. */
    public static boolean isGarbageCollection(String name) {
        return name.equals("Python GC");
    }

    /** Returns when a copy or a kernel other than communication ran; in a trace of CPU training, when an operator did. */
    public Intervals busy() {
        return busy;
    }

    /** Returns whether {@link #busy} comes from a device. */
    public boolean onDevice() {
        return onDevice;
    }

    /** Returns, for each of the rank's steps, when the last kernel that it launched ended, or else its own end. */
    public ImmutableLongArray stepEnds() {
        return stepEnds;
    }

    /** Returns the time of each kernel name. */
    public Totals kernels() {
        return kernels;
    }

    /** Returns the time of each host slice name, without the slices nested in it. */
    public Totals host() {
        return host;
    }

    /** Joins the digests of windows that follow each other in time. */
    static Compute join(List<Compute> windows) {
        ImmutableLongArray.Builder stepEnds = ImmutableLongArray.builder();
        Totals.Builder kernels = new Totals.Builder();
        Totals.Builder host = new Totals.Builder();
        int steps = 0;
        for (Compute window : windows) {
            stepEnds.addAll(window.stepEnds);
            kernels.addAll(window.kernels, steps);
            host.addAll(window.host, steps);
            steps += window.stepEnds.length();
        }
        return new Compute(
                Intervals.union(Lists.transform(windows, Compute::busy)),
                windows.stream().anyMatch(Compute::onDevice),
                stepEnds.build(),
                kernels.build(),
                host.build());
    }
}
