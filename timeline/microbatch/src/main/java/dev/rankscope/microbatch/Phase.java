package dev.rankscope.microbatch;

import com.google.common.base.Ascii;

/** What a pass computes. */
public enum Phase {
    /** The outputs. */
    FORWARD,
    /** The gradients; in a zero-bubble schedule, only those of the inputs. */
    BACKWARD,
    /** The gradients of the weights, where a schedule computes them apart. */
    WEIGHT;

    /** Returns the name in lower case, as tables spell it. */
    @Override
    public String toString() {
        return Ascii.toLowerCase(name());
    }
}
