package dev.rankscope.breakdown;

import dev.rankscope.core.Heading;
import dev.rankscope.core.Unit;

/** The columns of the tables of device time. */
final class DeviceHeadings {
    static final Heading SPAN =
            new Heading("spanNs", Unit.NANOSECONDS, "Span", "The time from the device's first work to its last.");
    static final Heading COMPUTE =
            new Heading("computeNs", Unit.NANOSECONDS, "Compute", "The time in which at least one compute kernel ran.");
    static final Heading EXPOSED = new Heading(
            "exposedCommNs",
            Unit.NANOSECONDS,
            "Exposed communication",
            "The time in which communication ran and no compute kernel did.");
    static final Heading OVERLAPPED = new Heading(
            "overlappedCommNs",
            Unit.NANOSECONDS,
            "Overlapped communication",
            "The part of the compute time in which communication ran too.");
    static final Heading MEMORY =
            new Heading("memoryNs", Unit.NANOSECONDS, "Copies", "The time in which only copies and memsets ran.");
    static final Heading IDLE = new Heading("idleNs", Unit.NANOSECONDS, "Idle", "The time in which nothing ran.");
    static final Heading OVERLAP =
            new Heading("overlapShare", Unit.SHARE, "Overlap", "The share of the communication that compute hides.");
    static final Heading HOST = new Heading(
            "hostNs",
            Unit.NANOSECONDS,
            "Waiting for the host",
            "Idle time in which the host had not launched the next work yet.");
    static final Heading LOADING = new Heading(
            "hostLoadingNs",
            Unit.NANOSECONDS,
            "Host loading data",
            "The part of waiting for the host in which it was loading data.");
    static final Heading AFTER_SYNC = new Heading(
            "hostAfterSyncNs",
            Unit.NANOSECONDS,
            "Host after a sync",
            "The part of waiting for the host that follows its own wait for the device.");
    static final Heading SMALL_GAP = new Heading(
            "smallGapNs",
            Unit.NANOSECONDS,
            "Small gaps",
            "Gaps of up to 30 microseconds before work that was already launched.");
    static final Heading UNKNOWN =
            new Heading("unknownNs", Unit.NANOSECONDS, "Unexplained", "Idle time for which the trace shows no reason.");
    static final Heading STREAM =
            new Heading("stream", Unit.NONE, "Stream", "The device stream, by its number in the trace.");
    static final Heading OTHER_STREAM = new Heading(
            "otherStreamNs",
            Unit.NANOSECONDS,
            "Waiting for a stream",
            "Idle time that ends when another stream's work does.");
    static final Heading NAME = new Heading("name", Unit.NONE, "Name", "Its name in the profile.");
    static final Heading FAMILY =
            new Heading("family", Unit.NONE, "Family", "The kind of work, as far as the kernel's name shows it.");
    static final Heading CALLS = new Heading("count", Unit.NONE, "Calls", "How often it ran, on all ranks together.");
    static final Heading TOTAL = new Heading("totalNs", Unit.NANOSECONDS, "Total", "Its time on all ranks together.");
    static final Heading SHARE = new Heading("share", Unit.SHARE, "Share", "Its part of the time in this table.");
    static final Heading MEAN = new Heading("meanNs", Unit.NANOSECONDS, "Mean", "The mean time of a call.");
    static final Heading SHORTEST = new Heading("minNs", Unit.NANOSECONDS, "Shortest", "The shortest call.");
    static final Heading LONGEST = new Heading("maxNs", Unit.NANOSECONDS, "Longest", "The longest call.");

    private DeviceHeadings() {}
}
