package dev.rankscope.collectives;

import com.google.common.collect.ImmutableSortedSet;
import java.util.SortedSet;
import java.util.TreeSet;

/** A process group as the analysis sees it, declared or inferred. Compared by identity. */
final class Communicator {
    final String name;
    final String role;

    /** The global ranks that the profile says belong to it; empty if it does not say. */
    final ImmutableSortedSet<Integer> declared;

    /** The positions of the loaded ranks that made calls in it. */
    final SortedSet<Integer> callers = new TreeSet<>();

    Communicator(String name, String role, ImmutableSortedSet<Integer> declared) {
        this.name = name;
        this.role = role;
        this.declared = declared;
    }

    /** Returns the name, with the role where there is one. */
    String label() {
        return role.isEmpty() ? name : name + " (" + role + ")";
    }
}
