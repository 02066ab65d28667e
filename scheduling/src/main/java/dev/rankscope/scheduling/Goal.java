package dev.rankscope.scheduling;

import java.util.function.ToDoubleFunction;

/** What a search minimises, while the longest wait stays within a factor of the present one. */
record Goal(String name, ToDoubleFunction<Metrics> metric, double waitFactor) {
    static final Goal BOUNDED_SLOWDOWN = new Goal("mean bounded slowdown", Metrics::meanBoundedSlowdown, 1.5);
    static final Goal MEAN_WAIT = new Goal("mean wait", Metrics::meanWait, 1.5);
}
