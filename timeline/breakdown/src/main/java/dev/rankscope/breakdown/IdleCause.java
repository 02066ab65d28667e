package dev.rankscope.breakdown;

/** Why a device or a stream is idle. */
public enum IdleCause {
    /** The host has not launched the next work, since it is loading data. */
    DATA_LOADING,
    /** The host waited for the device to run dry, and has not launched the next work yet. */
    AFTER_SYNC,
    /** The host has not launched the next work, for any other reason. */
    HOST,
    /** The next work was launched, and starts within 30 microseconds. */
    SMALL_GAP,
    /** A stream waits for another's work to end. A whole device never does. */
    OTHER_STREAM,
    /** The next work was launched just behind a wait for an event, which the trace does not show. */
    AFTER_EVENT_WAIT,
    /** The trace shows no reason. */
    UNKNOWN
}
