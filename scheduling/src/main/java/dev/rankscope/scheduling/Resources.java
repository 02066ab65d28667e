package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

/** Slurm's trackable resources, as totals over a job's nodes. */
public record Resources(int nodes, long cpus, long gpus, long megabytes) {
    /** Refuses negative amounts. */
    public Resources {
        checkArgument(
                nodes > 0 && cpus >= 0 && gpus >= 0 && megabytes >= 0, "A job needs a node, and no amount below 0");
    }
}
