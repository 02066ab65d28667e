package dev.rankscope.advisor;

import java.util.Locale;

/** What a share of the CPUs is for, in order of priority. */
public enum Role {
    /** The thread that launches operators. */
    MAIN,
    /** Ascend's device queue, a kernel thread of the driver. */
    SQ_TASK,
    /** The process's other threads: dispatch, release, autograd, communication and compute pools. */
    RUNTIME,
    /** Data loader workers and the thread that pins their batches. */
    DATA_LOADER,
    /** What is left for everything else on the machine. */
    SYSTEM;

    /** Returns the name in lower case, as tables spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
