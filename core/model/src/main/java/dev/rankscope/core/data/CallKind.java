package dev.rankscope.core.data;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.io.Serializable;
import java.util.Map;

/**
 * What communication calls of one sort have in common. Start from {@link #of}.
 *
 * @param type the operation, in one spelling for all profilers: {@code allReduce}, {@code allGather},
 *     {@code reduceScatter}, {@code allToAll}, {@code broadcast}, {@code send}, {@code receive},
 *     {@code batchSendRecv} and so on
 * @param group the process group's name; empty if unknown, and then it is inferred
 * @param lane the stream or thread; calls without a group that share a lane are taken to share a group
 * @param bytes the size of the message, or -1
 * @param peer the global rank at the other end of a send or receive, or -1
 * @param prefix what comes before the sequence number in a call's name
 * @param suffix what comes after it
 */
public record CallKind(String type, String group, long lane, long bytes, int peer, String prefix, String suffix)
        implements Serializable {

    private static final ImmutableMap<String, String> TYPES = ImmutableMap.<String, String>builder()
            .put("allreduce", "allReduce")
            .put("allgather", "allGather")
            .put("reducescatter", "reduceScatter")
            .put("alltoall", "allToAll")
            .put("batchsendrecv", "batchSendRecv")
            .put("sendrecv", "batchSendRecv")
            .put("send", "send")
            .put("recv", "receive")
            .put("receive", "receive")
            .put("broadcast", "broadcast")
            .put("barrier", "barrier")
            .buildOrThrow();

    /** Returns calls of a type in any usual spelling, such as {@code all_reduce} or {@code _allgather_base}. */
    public static CallKind of(String type) {
        String letters = Ascii.toLowerCase(type.replace("_", "").replace("-", ""));
        String usual = TYPES.entrySet().stream()
                .filter(entry -> letters.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(type);
        return new CallKind(usual, "", 0, -1, -1, usual + "#", "");
    }

    /** Returns a copy in the named group. */
    public CallKind inGroup(String name) {
        return new CallKind(type, name, lane, bytes, peer, prefix, suffix);
    }

    /** Returns a copy on a stream or thread. */
    public CallKind onLane(long id) {
        return new CallKind(type, group, id, bytes, peer, prefix, suffix);
    }

    /** Returns a copy with a message size. */
    public CallKind withBytes(long size) {
        return new CallKind(type, group, lane, size, peer, prefix, suffix);
    }

    /** Returns a copy with the global rank at the other end. */
    public CallKind withPeer(int rank) {
        return new CallKind(type, group, lane, bytes, rank, prefix, suffix);
    }

    /** Returns a copy whose calls are named by their sequence number between two texts. */
    public CallKind named(String before, String after) {
        return new CallKind(type, group, lane, bytes, peer, before, after);
    }

    /** Returns whether this is a send, a receive or a batch of both. */
    public boolean pointToPoint() {
        return type.equals("send") || type.equals("receive") || type.equals("batchSendRecv");
    }
}
