package dev.rankscope.core.data;

import java.util.List;

/** Answers as {@link Step#at} does, but searches only when a moment leaves the step of the one before. */
final class StepFinder {
    private final List<Step> steps;
    private int current;
    private long from;
    private long to;

    StepFinder(List<Step> steps) {
        this.steps = steps;
    }

    int at(long time) {
        if (time < from || time >= to) {
            current = Step.at(steps, time);
            long next = current + 1 < steps.size() ? steps.get(current + 1).start() : Long.MAX_VALUE;
            from = current < 0 ? 0 : steps.get(current).start();
            to = current < 0 ? 0 : Math.min(next, steps.get(current).end());
        }
        return current;
    }
}
