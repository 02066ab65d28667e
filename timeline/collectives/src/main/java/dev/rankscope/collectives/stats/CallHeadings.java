package dev.rankscope.collectives.stats;

import dev.rankscope.core.Heading;
import dev.rankscope.core.Unit;

/** The columns of the tables of communication statistics. */
final class CallHeadings {
    static final Heading TYPE =
            new Heading("type", Unit.NONE, "Type", "The kind of call, such as an all-reduce or a send.");
    static final Heading GROUP =
            new Heading("group", Unit.NONE, "Group", "The process group, by its name in the profile.");
    static final Heading MEMBERS = new Heading("members", Unit.NONE, "Members", "The number of ranks in the group.");
    static final Heading SIZE = new Heading(
            "upToBytes",
            Unit.BYTES,
            "Message size",
            "The row has the messages of up to this size and more than half of it.");
    static final Heading CALLS = new Heading("count", Unit.NONE, "Calls", "The number of calls.");
    static final Heading TOTAL = new Heading(
            "sumNs",
            Unit.NANOSECONDS,
            "Total",
            "The sum of the calls' durations, including the time until the last member arrived.");
    static final Heading MATCHED = new Heading(
            "matched", Unit.NONE, "Matched", "The calls that were found on all captured members of their group.");
    static final Heading COLLECTIVES = new Heading(
            "collectives",
            Unit.NONE,
            "Collectives",
            "The collectives that were found on all captured members of their group.");
    static final Heading EARLY = new Heading(
            "waitNs",
            Unit.NANOSECONDS,
            "Early by, in total",
            "How much longer the matched collectives took than on their last member, summed over the capture.");
    static final Heading TRANSFER = new Heading(
            "transferNs",
            Unit.NANOSECONDS,
            "Transfer, in total",
            "The time in matched collectives after their last member arrived, summed over the capture.");
    static final Heading BYTES = new Heading("bytes", Unit.BYTES, "Data", "The sum of the message sizes.");
    static final Heading BANDWIDTH = new Heading(
            "gbPerS", Unit.GB_PER_S, "Bandwidth", "The message sizes divided by the time of their transfer.");
    static final Heading BUS_BANDWIDTH = new Heading(
            "busGbPerS",
            Unit.GB_PER_S,
            "Bus bandwidth",
            "Bandwidth corrected for the group's size as in nccl-tests, so that it compares with a link's speed.");
    static final Heading BOUND = new Heading(
            "bound",
            Unit.NONE,
            "Bound",
            "Says where the true bandwidth may be higher, since some members were not captured.");
    static final Heading FROM = new Heading("from", Unit.RANK, "From rank", "The rank that sends.");
    static final Heading TO = new Heading("to", Unit.RANK, "To rank", "The rank that receives.");
    static final Heading TRANSPORT = new Heading("transport", Unit.NONE, "Transport", "The kind of link.");
    static final Heading TRANSIT =
            new Heading("transitNs", Unit.NANOSECONDS, "Transit time", "The time in which data moved over the link.");
    static final Heading OPERATION =
            new Heading("operation", Unit.NONE, "Collective", "The call's name, with its position in its group.");
    static final Heading LAST =
            new Heading("minRank", Unit.RANK, "Last to arrive", "The rank on which the collective was shortest.");
    static final Heading FIRST =
            new Heading("maxRank", Unit.RANK, "First to arrive", "The rank on which the collective was longest.");

    private CallHeadings() {}
}
