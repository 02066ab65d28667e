package dev.rankscope.core.internal;

import com.carrotsearch.hppc.ObjectIntHashMap;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct values from 0, in order of first use, so that columns can hold ints.
 *
 * @param <T> the values
 */
public final class Ids<T> {
    private final ObjectIntHashMap<T> ids = new ObjectIntHashMap<>();
    private final List<T> values = new ArrayList<>();

    private @Nullable T latest;
    private int latestId;

    /** Starts empty. */
    public Ids() {}

    public int of(T value) {
        if (!isLatest(value)) {
            latestId = ids.getOrDefault(value, -1);
            if (latestId < 0) {
                latestId = values.size();
                ids.put(value, latestId);
                values.add(value);
            }
            latest = value;
        }
        return latestId;
    }

    /** Callers mostly pass the very instance that they passed before, which needs no hashing. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isLatest(T value) {
        return value == latest;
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
