package dev.rankscope.core.internal;

import com.carrotsearch.hppc.ObjectIntHashMap;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;

/**
 * Numbers distinct values from 0, in order of first use, so that columns can hold ints.
 *
 * @param <T> the values
 */
public final class Ids<T> {
    private final ObjectIntHashMap<T> ids = new ObjectIntHashMap<>();
    private final List<T> values = new ArrayList<>();

    /** Starts empty. */
    public Ids() {}

    public int of(T value) {
        int id = ids.getOrDefault(value, -1);
        if (id < 0) {
            id = values.size();
            ids.put(value, id);
            values.add(value);
        }
        return id;
    }

    public T get(int id) {
        return values.get(id);
    }

    public int size() {
        return values.size();
    }

    public ImmutableList<T> toList() {
        return ImmutableList.copyOf(values);
    }
}
