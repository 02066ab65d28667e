package dev.rankscope.core.internal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of a parsed JSON document. Asking for what is not there gives an empty tree, never an exception. */
public record Tree(@Nullable Object value) {

    public boolean exists() {
        return value != null;
    }

    public Tree get(String key) {
        return new Tree(value instanceof Map<?, ?> map ? map.get(key) : null);
    }

    public Map<String, Tree> fields() {
        Map<String, Tree> fields = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, field) -> fields.put(String.valueOf(key), new Tree(field)));
        }
        return fields;
    }

    public List<Tree> items() {
        return value instanceof List<?> list ? list.stream().map(Tree::new).toList() : List.of();
    }

    /** Returns a scalar as text, and anything else as the empty string. */
    public String text() {
        if (value instanceof String text) {
            return text; // The usual case, and far quicker to test for than an interface.
        }
        return value == null || value instanceof Map || value instanceof List ? "" : value.toString();
    }

    /** Returns a whole number, also one that is written as a string. */
    public long number(long otherwise) {
        return value instanceof Number number
                ? number.longValue()
                : requireNonNullElse(Longs.tryParse(text().strip()), otherwise);
    }

    public int integer(int otherwise) {
        return Ints.saturatedCast(number(otherwise));
    }

    /** Returns the items that are whole numbers from 0 up. */
    public List<Integer> naturals() {
        List<Integer> naturals = new ArrayList<>();
        for (Object item : value instanceof List<?> list ? list : List.of()) {
            // Each rank lists all ranks of the job, so the usual case makes no object.
            Integer number = item instanceof Integer whole ? whole : Integer.valueOf(new Tree(item).integer(-1));
            if (number >= 0) {
                naturals.add(number);
            }
        }
        return naturals;
    }
}
