package dev.rankscope.core.data;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.io.Serializable;

/**
 * A process group, as the profile declares it.
 *
 * @param role such as {@code tp} or {@code mesh_dp}; empty if not stated
 * @param ranks the global ranks of its members, whether captured or not
 */
public record Group(String name, String role, ImmutableSortedSet<Integer> ranks) implements Serializable {
    /** Every rank declares the group of all ranks, which without sharing would take memory in their square. */
    private static final Interner<Group> SHARED = Interners.newWeakInterner();

    Group shared() {
        return SHARED.intern(this);
    }

    private Object readResolve() {
        return shared();
    }
}
