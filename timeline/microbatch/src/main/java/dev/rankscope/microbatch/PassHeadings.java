package dev.rankscope.microbatch;

import dev.rankscope.core.Heading;
import dev.rankscope.core.Unit;

/** The columns of the tables of tasks and passes. */
final class PassHeadings {
    static final Heading TASK =
            new Heading("task", Unit.NONE, "Task", "The step, or the named part of it that the passes belong to.");
    static final Heading PHASE = new Heading(
            "phase",
            Unit.NONE,
            "Phase",
            "Forward, backward, or the weight gradients where a schedule computes them apart.");
    static final Heading ROLE =
            new Heading("role", Unit.NONE, "Role", "The model that the task serves, such as the actor or the critic.");
    static final Heading RUNS = new Heading("runs", Unit.NONE, "Runs", "How often the task ran.");
    static final Heading TOTAL = new Heading("totalNs", Unit.NANOSECONDS, "Total", "The time of all runs together.");
    static final Heading FORWARDS = new Heading("forwards", Unit.NONE, "Forwards", "The number of forward passes.");
    static final Heading FORWARD_TIME =
            new Heading("forwardNs", Unit.NANOSECONDS, "Forward time", "The work in all forward passes.");
    static final Heading BACKWARDS = new Heading("backwards", Unit.NONE, "Backwards", "The number of backward passes.");
    static final Heading BACKWARD_TIME =
            new Heading("backwardNs", Unit.NANOSECONDS, "Backward time", "The work in all backward passes.");
    static final Heading WEIGHT_TIME = new Heading(
            "weightNs", Unit.NANOSECONDS, "Weight time", "The work in all passes that compute only weight gradients.");
    static final Heading SHARE = new Heading("share", Unit.SHARE, "Share", "Its part of the time in this table.");
    static final Heading INDEX =
            new Heading("index", Unit.NONE, "Micro-batch", "The micro-batch's number in its task, counting from 0.");
    static final Heading START = new Heading("startNs", Unit.INSTANT, "Start", "When the host began the pass.");
    static final Heading END = new Heading("endNs", Unit.INSTANT, "End", "When the host finished it.");
    static final Heading DURATION =
            new Heading("durationNs", Unit.NANOSECONDS, "On the host", "The time between those two.");
    static final Heading DEVICE_START =
            new Heading("deviceStartNs", Unit.INSTANT, "Device start", "When the first of its kernels began.");
    static final Heading DEVICE_END =
            new Heading("deviceEndNs", Unit.INSTANT, "Device end", "When the last of its kernels ended.");
    static final Heading WORK = new Heading(
            "workNs",
            Unit.NANOSECONDS,
            "Work",
            "The time in passes, on the device if there is one, without waiting for other ranks.");
    static final Heading RANKS = new Heading("ranks", Unit.RANK, "Ranks", "The ranks of the stage.");
    static final Heading SPAN = new Heading(
            "spanNs",
            Unit.NANOSECONDS,
            "Span",
            "The time from the pipeline's first forward pass to its last backward pass.");
    static final Heading BUBBLE =
            new Heading("bubble", Unit.SHARE, "Bubble", "The share of the span in which the stage has no work.");
    static final Heading IDEAL_BUBBLE = new Heading(
            "idealBubble",
            Unit.SHARE,
            "Ideal bubble",
            "What the schedule would leave empty even with equal stages and instant transfers.");

    private PassHeadings() {}
}
