package dev.rankscope.core.job;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSortedSet;
import java.util.Collections;
import java.util.SortedSet;
import java.util.TreeSet;

/** A process group as the job uses it, declared or inferred. Compared by identity, and not changed once the job is aligned. */
public final class Communicator {
    final SortedSet<Integer> callers = new TreeSet<>();

    private final String name;
    private final String role;
    private final ImmutableSortedSet<Integer> declared;

    Communicator(String name, String role, ImmutableSortedSet<Integer> declared) {
        this.name = name;
        this.role = role;
        this.declared = declared;
    }

    public String name() {
        return name;
    }

    /** Returns its role, which is empty if the profile states none. */
    public String role() {
        return role;
    }

    /** Returns the global ranks that the profile says belong to it; none if it does not say. */
    public ImmutableSortedSet<Integer> declared() {
        return declared;
    }

    /** Returns the positions of the loaded ranks that made calls in it. */
    public SortedSet<Integer> callers() {
        return Collections.unmodifiableSortedSet(callers);
    }

    /** Returns the name, with the role where there is one. A bare number gets quotes, so that it cannot pass for a rank. */
    public String label() {
        String shown = CharMatcher.inRange('0', '9').matchesAllOf(name) ? '"' + name + '"' : name;
        return role.isEmpty() || role.equals(name) ? shown : shown + " (" + role + ")";
    }

    /** Returns how many members it has: those declared, or else those seen. */
    public int size() {
        return declared.isEmpty() ? callers.size() : declared.size();
    }
}
