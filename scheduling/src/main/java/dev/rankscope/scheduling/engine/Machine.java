package dev.rankscope.scheduling.engine;

/** What jobs run on: one pool of processors, or nodes. One instance serves one replay. Jobs are positions in the workload. */
public interface Machine {
    /** Returns whether a job could start on the empty machine. One that could not never joins the queue. */
    boolean admits(int job);

    /** Returns false only if no job at all can start now. */
    boolean hasRoom();

    boolean fits(int job);

    /** Gives a job that fits its resources, at a time. */
    void take(int job, long now);

    void release(int job);
}
