package dev.rankscope.core.data;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;

/**
 * What an analysis asks of a profile. Steps, hosts and groups always come; events that nobody asks for are not kept.
 *
 * @param parts whole kinds of data
 * @param slicePrefixes host slices are kept if their name starts with one of these
 */
public record Needs(ImmutableSet<Part> parts, ImmutableSet<String> slicePrefixes) implements Serializable {
    /** Everything that a profile can hold. */
    public static final Needs ALL = of(Part.values()).and(slices(List.of("")));

    /** A kind of data. */
    public enum Part {
        /** Collectives, point-to-point calls and traffic per link. */
        CALLS,
        /** When each rank computed, and per-step totals by name. */
        COMPUTE,
        /** Each thread's outermost host operators, with their sequence numbers. */
        OPERATORS,
        /** Every kernel and copy with the time of its launch, and the sizes of operators. */
        LAUNCHES,
        /** Where the device's time went, step by step: a {@link DeviceUse}. */
        DEVICE_USE,
        /** Every kernel and copy, and the runtime calls that launched them. It is large, so prefer {@code Profile.timeline}. */
        KERNELS
    }

    /** Asks for whole kinds of data. */
    public static Needs of(Part... parts) {
        return new Needs(ImmutableSet.copyOf(parts), ImmutableSet.of());
    }

    /** Asks for the host slices whose name starts with one of the prefixes. */
    public static Needs slices(Collection<String> prefixes) {
        return new Needs(ImmutableSet.of(), ImmutableSet.copyOf(prefixes));
    }

    /** Asks for both. */
    public Needs and(Needs other) {
        return new Needs(
                Sets.union(parts, other.parts).immutableCopy(),
                Sets.union(slicePrefixes, other.slicePrefixes).immutableCopy());
    }

    /** Returns whether a kind of data is asked for. */
    public boolean has(Part part) {
        return parts.contains(part);
    }

    /** Returns whether host slices of this name are asked for. */
    public boolean hasSlice(String name) {
        for (String prefix : slicePrefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether kernels and copies matter, be it only for the totals. */
    public boolean hasDeviceWork() {
        return has(Part.COMPUTE) || has(Part.LAUNCHES) || hasRuntimeCalls();
    }

    /** Returns whether every runtime call matters, and not only when each launch was. */
    public boolean hasRuntimeCalls() {
        return has(Part.KERNELS) || has(Part.DEVICE_USE);
    }

    /** Returns whether any host slice matters, be it only for the totals. */
    public boolean hasHostSlices() {
        return has(Part.COMPUTE) || has(Part.DEVICE_USE) || has(Part.OPERATORS) || !slicePrefixes.isEmpty();
    }

    /** Returns whether data read for these needs also serves the other. */
    public boolean covers(Needs other) {
        return parts.containsAll(other.parts) && other.slicePrefixes.stream().allMatch(this::hasSlice);
    }
}
