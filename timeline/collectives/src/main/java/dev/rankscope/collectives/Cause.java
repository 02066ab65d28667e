package dev.rankscope.collectives;

import com.google.common.base.Ascii;

/** Where a slow rank's extra time goes. */
public enum Cause {
    /** Its kernels take longer. */
    KERNELS,
    /** It waits for its input. */
    DATA_LOADING,
    /** Python collects garbage. */
    GARBAGE_COLLECTION,
    /** Its host leaves the device idle for another reason. */
    IDLE_DEVICE,
    /** In a job on CPUs, its operators take longer. */
    OPERATORS,
    /** In a job on CPUs, the time passes outside all operators. */
    UNTRACED,
    /** The profile has only communication. */
    UNKNOWN;

    /** Returns the stable name that the JSON has, such as {@code data-loading}. */
    @Override
    public String toString() {
        return Ascii.toLowerCase(name()).replace('_', '-');
    }
}
