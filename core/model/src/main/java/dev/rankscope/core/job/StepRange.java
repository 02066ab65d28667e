package dev.rankscope.core.job;

import static com.google.common.base.Preconditions.checkArgument;

/** The steps that a query is about, both included. */
public record StepRange(int first, int last) {
    /** Every step, and the time outside all steps too. */
    public static final StepRange ALL = new StepRange(StepIndex.NONE, Integer.MAX_VALUE);

    public static StepRange of(int first, int last) {
        checkArgument(0 <= first && first <= last, "steps must be a range from 0 up: %s to %s", first, last);
        return new StepRange(first, last);
    }

    public boolean contains(int number) {
        return first <= number && number <= last;
    }

    @Override
    public String toString() {
        return equals(ALL) ? "all steps" : first == last ? "step " + first : "steps " + first + "-" + last;
    }
}
