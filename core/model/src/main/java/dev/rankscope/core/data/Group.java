package dev.rankscope.core.data;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A process group, as the profile declares it. Immutable. */
public final class Group implements Serializable {
    private static final long serialVersionUID = 2;

    /** Every rank declares the group of all ranks, which without sharing would take memory in their square. */
    private static final Interner<Group> SHARED = Interners.newWeakInterner();

    private final String name;
    private final String role;
    private final ImmutableSortedSet<Integer> ranks;

    private Group(String name, String role, ImmutableSortedSet<Integer> ranks) {
        this.name = name;
        this.role = role;
        this.ranks = ranks;
    }

    static Group of(String name, String role, Collection<Integer> ranks) {
        return SHARED.intern(new Group(name, role, ImmutableSortedSet.copyOf(ranks)));
    }

    /** Returns the name by which calls refer to it. */
    public String name() {
        return name;
    }

    /** Returns what it is for, such as {@code tp} or {@code mesh_dp}. */
    public Optional<String> role() {
        return Optional.ofNullable(Strings.emptyToNull(role));
    }

    /** Returns the global ranks of its members, whether captured or not. */
    public ImmutableSortedSet<Integer> ranks() {
        return ranks;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group that
                && name.equals(that.name)
                && role.equals(that.role)
                && ranks.equals(that.ranks);
    }

    @Override
    public int hashCode() {
        // Hashing every member of the group of all ranks would make each look-up linear in the job's size.
        return Objects.hash(name, role, ranks.size(), ranks.isEmpty() ? 0 : ranks.first());
    }

    @Override
    public String toString() {
        return Text.line(name + role().map(text -> " (" + text + ")").orElse("")) + " of "
                + Text.numbered("rank", ranks);
    }

    private Object readResolve() {
        return SHARED.intern(this);
    }
}
