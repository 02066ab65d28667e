package dev.rankscope.microbatch;

/** Takes each pass from a state machine as soon as it is complete. */
@FunctionalInterface
public interface PassSink {
    /** Takes a pass, in the time unit of the slices. */
    void pass(Phase phase, long start, long end);
}
