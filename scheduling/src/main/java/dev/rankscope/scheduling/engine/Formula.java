package dev.rankscope.scheduling.engine;

/** Scores the job at a position in a workload, from what never changes about it. */
public interface Formula {
    Formula F1 = (work, job) -> -(Math.log10((double) work.estimate[job]) * work.size[job]
            + 870 * Math.log10((double) Math.max(1, work.submit[job])));

    double of(Workload work, int job);
}
