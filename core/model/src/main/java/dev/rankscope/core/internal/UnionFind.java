package dev.rankscope.core.internal;

import java.util.Collection;
import java.util.stream.IntStream;

/** Disjoint sets of the numbers from 0 up. */
public final class UnionFind {
    private final int[] parent;

    public UnionFind(int size) {
        parent = IntStream.range(0, size).toArray();
    }

    /** Returns the smallest member of a number's set. */
    public int root(int member) {
        int at = member;
        while (parent[at] != at) {
            parent[at] = parent[parent[at]];
            at = parent[at];
        }
        return at;
    }

    public void join(int one, int other) {
        int a = root(one);
        int b = root(other);
        parent[Math.max(a, b)] = Math.min(a, b);
    }

    public void joinAll(Collection<Integer> members) {
        int first = members.isEmpty() ? 0 : members.iterator().next();
        members.forEach(member -> join(first, member));
    }
}
