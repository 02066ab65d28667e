package dev.rankscope.microbatch;

/** One micro-batch's forward or backward work on one rank, in epoch nanoseconds, without waiting for a neighbour. */
public record Pass(Phase phase, long start, long end) {
    /** Returns its length in nanoseconds. */
    public long nanos() {
        return end - start;
    }
}
