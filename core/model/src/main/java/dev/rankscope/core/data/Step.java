package dev.rankscope.core.data;

import dev.rankscope.core.internal.Order;
import java.io.Serializable;
import java.util.List;

/** A training step as the host marked it, in epoch nanoseconds. Device work that it launched may run past its end. */
public record Step(int number, long start, long end) implements Serializable {
    /** Returns the position of the step that holds a moment, or -1. The steps must be in order of time. */
    public static int at(List<Step> steps, long time) {
        int index = Order.floor(steps.size(), i -> steps.get(i).start(), time);
        return index >= 0 && time <= steps.get(index).end() ? index : -1;
    }
}
