package dev.rankscope.testkit;

import com.google.common.collect.ImmutableSortedSet;
import org.jspecify.annotations.Nullable;

/** A process group of a simulated job. Its name identifies it, which spares hashing thousands of members. */
record SimulatedGroup(String name, String role, ImmutableSortedSet<Integer> ranks) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SimulatedGroup that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
