package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A digest of when a rank computed, and on what. It is far smaller than the kernels and slices behind it. Immutable. */
public final class Compute implements Serializable {
    private static final long serialVersionUID = 3;

    private final Device device;
    final Host host;

    /** What is kept of the kernels. */
    record Device(Intervals busy, ImmutableList<StepWork> steps, Totals totals, KernelSamples samples)
            implements Serializable {}

    /** What is kept of the host's slices; {@code busy} is the compute of a job without a device. */
    record Host(Intervals busy, Intervals blocked, Totals totals) implements Serializable {}

    Compute(Device device, Host host) {
        this.device = device;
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
        return onDevice() ? device.busy : host.busy;
    }

    /** Returns whether {@link #busy} comes from a device. */
    public boolean onDevice() {
        return !device.totals.isEmpty();
    }

    /** Returns the device's side of each of the rank's steps. */
    public ImmutableList<StepWork> steps() {
        return device.steps;
    }

    /** Returns the time of each kernel name. */
    public Totals kernels() {
        return device.totals;
    }

    /** Returns a few runs of each kernel. */
    public KernelSamples samples() {
        return device.samples;
    }

    /** Returns the time of each host slice name, without the slices nested in it and without {@link #hostBlocked}. */
    public Totals host() {
        return host.totals;
    }

    /** Returns when a host thread waited for the device, as it does in a synchronisation or a copy to pageable memory. */
    public Intervals hostBlocked() {
        return host.blocked;
    }

    /** Joins the digests of windows that follow each other in time. */
    static Compute join(List<Compute> windows) {
        List<StepWork> steps = new ArrayList<>();
        Totals.Builder kernels = new Totals.Builder();
        Totals.Builder slices = new Totals.Builder();
        for (Compute window : windows) {
            kernels.addAll(window.kernels(), steps.size());
            slices.addAll(window.host(), steps.size());
            steps.addAll(window.steps());
        }
        Function<Function<Compute, Intervals>, Intervals> union =
                part -> Intervals.union(Lists.transform(windows, part::apply));
        return new Compute(
                new Device(
                        union.apply(window -> window.device.busy),
                        ImmutableList.copyOf(steps),
                        kernels.build(),
                        windows.get(0).samples()),
                new Host(union.apply(window -> window.host.busy), union.apply(Compute::hostBlocked), slices.build()));
    }
}
