package dev.rankscope.collectives.measure;

/** What is measured of a rank in a step. */
public enum Measure {
    /** The whole step. */
    LENGTH,
    /** The time in which the rank was not blocked in a call. */
    OWN,
    /** The time in which it computed. */
    BUSY,
    /** The rest of its own time. */
    IDLE,
    /** The part of its compute that ran beside a call. */
    OVERLAPPED,
    /** The waiting that no call shows. */
    HIDDEN,
    /** The bytes of its calls. */
    BYTES,
    /** The sum of its calls' durations. */
    IN_CALLS,
    /** The part of that which was spent waiting for others. */
    WAITING
}
