package dev.rankscope.scheduling;

import dev.rankscope.core.Result;

/** The best weights that a search found on a log's first half, and how they do on the second. */
public final class SlurmTuning extends Result {
    private final SlurmCluster cluster;
    private final String lines;
    private final boolean better;

    SlurmTuning(Builder content, SlurmCluster cluster, String lines, boolean better) {
        super(content);
        this.cluster = cluster;
        this.lines = lines;
        this.better = better;
    }

    /** Returns the cluster with those weights. */
    public SlurmCluster cluster() {
        return cluster;
    }

    /** Returns the lines for {@code slurm.conf}. Saved as a file, they serve {@link SlurmCluster#with}. */
    public String lines() {
        return lines;
    }

    /** Returns whether, on the unseen half, they beat the present weights by more than chance and keep the limit on the longest wait. */
    public boolean isBetter() {
        return better;
    }
}
