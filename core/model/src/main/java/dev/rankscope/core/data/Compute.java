package dev.rankscope.core.data;

import com.google.common.primitives.ImmutableLongArray;
import java.io.Serializable;

/**
 * When a rank computed, and on what.
 *
 * @param busy when a kernel other than communication ran; in a trace of CPU training, when an operator did
 * @param onDevice whether {@code busy} comes from kernels
 * @param stepEnds for each of the rank's steps, when the last kernel that it launched ended, or else its own end
 * @param kernels the time of each kernel name
 * @param host the time of each host slice name, without the slices nested in it
 */
public record Compute(Intervals busy, boolean onDevice, ImmutableLongArray stepEnds, Totals kernels, Totals host)
        implements Serializable {

    /** Returns whether a host slice is the fetching of a batch. Nested slices count towards it. */
    public static boolean isDataLoading(String name) {
        return name.contains("DataLoader") || name.startsWith("dataloader");
    }

    /** Returns whether a host slice is a garbage collection. */
    public static boolean isGarbageCollection(String name) {
        return name.equals("Python GC");
    }
}
