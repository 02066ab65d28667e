package dev.rankscope.collectives.explain;

import dev.rankscope.core.Heading;
import dev.rankscope.core.Unit;

/** The columns of the tables of a diagnosis. */
public final class DiagnosisHeadings {
    public static final Heading HOST = new Heading("host", Unit.NONE, "Host", "The machine that the rank runs on.");
    public static final Heading OWN = new Heading(
            "ownNs",
            Unit.NANOSECONDS,
            "Own time",
            "The part of a step in which the rank was not blocked in communication.");
    public static final Heading EXCESS = new Heading(
            "excessNs",
            Unit.NANOSECONDS,
            "Above peers",
            "Its usual own time in a step, less that of a normal rank with the same work.");
    public static final Heading COMPUTE = new Heading(
            "computeNs",
            Unit.NANOSECONDS,
            "Compute",
            "The part of its own time in which kernels ran, or operators if there is no device.");
    public static final Heading IDLE = new Heading("idleNs", Unit.NANOSECONDS, "Idle", "The rest of its own time.");
    public static final Heading TRANSFER = new Heading(
            "transferNs", Unit.NANOSECONDS, "Transfer", "The part of a step in which it was blocked while data moved.");
    public static final Heading WAIT = new Heading(
            "waitNs",
            Unit.NANOSECONDS,
            "Wait",
            "The part of a step in which it was blocked by a late rank, in collectives, sends or receives.");
    public static final Heading STEP_TIME =
            new Heading("stepNs", Unit.NANOSECONDS, "Step time", "The mean length of a step.");
    public static final Heading SAVING = new Heading(
            "jointSavedNsPerStep",
            Unit.NANOSECONDS,
            "Saving per step",
            "What fixing every finding would save, by a replay of the job's calls.");
    public static final Heading DETECTABLE = new Heading(
            "detectableSlowdown",
            Unit.SHARE,
            "Detectable slowdown",
            "The smallest lasting slowdown of a rank that this profile would show.");
    public static final Heading KIND =
            new Heading("kind", Unit.NONE, "Kind", "Whether the row is about a kernel, a host operator or a call.");
    public static final Heading NAME = new Heading("name", Unit.NONE, "Name", "Its name in the profile.");

    private DiagnosisHeadings() {}
}
