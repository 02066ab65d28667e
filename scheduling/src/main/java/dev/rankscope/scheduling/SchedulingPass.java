package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableList;

/** One scheduling pass, as a start rule sees it. Valid only during that call. Times count from the first submission. Callers do not implement it. */
public interface SchedulingPass {
    /** A job that holds processors, and when its estimate runs out. */
    record Running(Job job, long expectedEnd) {}

    /** Returns the time. */
    long now();

    /** Returns the processors that are free. */
    int free();

    /** Returns the jobs that still wait, in the order that the pass began with. */
    ImmutableList<Job> queue();

    /** Returns the running jobs, the first expected to end first. */
    ImmutableList<Running> running();

    /** Returns whether a job from {@link #queue} can start now. On nodes, enough free processors do not ensure that. */
    boolean fits(Job job);

    /** Starts a job from {@link #queue}, which must fit. */
    void start(Job job);

    /** Asks for a pass at a later time, unless another comes first. */
    void wakeAt(long time);
}
