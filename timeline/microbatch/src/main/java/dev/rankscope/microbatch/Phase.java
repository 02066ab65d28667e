package dev.rankscope.microbatch;

/** The direction of a pass. */
public enum Phase {
    FORWARD,
    BACKWARD;

    /** Returns the name in lower case, as tables spell it. */
    @Override
    public String toString() {
        return this == FORWARD ? "forward" : "backward";
    }
}
