package dev.rankscope.core.internal;

import dev.rankscope.core.data.Step;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Finds the step that holds a moment. It searches only when a moment leaves the step of the one before. */
public final class StepFinder {
    private final List<Step> steps;
    private final IntToLongFunction starts;
    private int current;
    private long from;
    private long to;

    /** The steps must be in order of time. */
    public StepFinder(List<Step> steps) {
        this.steps = steps;
        starts = i -> steps.get(i).start();
    }

    /** Returns the position of the step, or -1. */
    public int at(long time) {
        if (time < from || time >= to) {
            int latest = Order.floor(steps.size(), starts, time);
            current = latest >= 0 && time <= steps.get(latest).end() ? latest : -1;
            long next = current + 1 < steps.size() ? steps.get(current + 1).start() : Long.MAX_VALUE;
            from = current < 0 ? 0 : steps.get(current).start();
            to = current < 0 ? 0 : Math.min(next, steps.get(current).end());
        }
        return current;
    }
}
