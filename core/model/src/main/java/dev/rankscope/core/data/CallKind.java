package dev.rankscope.core.data;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.internal.Text;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What is known of a communication call, besides its times. Immutable: start from {@link #of}. */
public final class CallKind implements Serializable {
    private static final long serialVersionUID = 2;
    private static final String UNKNOWN_TYPE = "collective";

    /** A call of which nothing is known, not even its type. */
    public static final CallKind UNKNOWN =
            new CallKind(UNKNOWN_TYPE, "", null, -1, -1, -1, UNKNOWN_TYPE + "#", "", false);

    private static final ImmutableMap<String, String> TYPES = ImmutableMap.<String, String>builder()
            .put("allreduce", "allReduce")
            .put("allgather", "allGather")
            .put("reducescatter", "reduceScatter")
            .put("alltoall", "allToAll")
            .put("batchsendrecv", "batchSendRecv")
            .put("sendrecv", "batchSendRecv")
            .put("batchop", "batchSendRecv")
            .put("batchisend", "batchSendRecv")
            .put("send", "send")
            .put("recv", "receive")
            .put("receive", "receive")
            .put("broadcast", "broadcast")
            .put("barrier", "barrier")
            .buildOrThrow();

    private final String type;
    private final String group;
    private final @Nullable Track track;
    final long bytes;
    final long received;
    /** A global rank; -1 if unknown; below that, -2 less a position in the group. */
    private final int peer;

    private final String prefix;
    private final String suffix;
    private final boolean pointToPoint;
    private final boolean shard;

    private CallKind(
            String type,
            String group,
            @Nullable Track track,
            long bytes,
            long received,
            int peer,
            String prefix,
            String suffix,
            boolean shard) {
        this.shard = shard;
        this.type = type;
        this.group = group;
        this.track = track;
        this.bytes = bytes;
        this.received = received;
        this.peer = peer;
        this.prefix = prefix;
        this.suffix = suffix;
        pointToPoint = type.equals("send") || type.equals("receive") || type.equals("batchSendRecv");
    }

    /** Returns calls of a type in any usual spelling, such as {@code all_reduce} or {@code _allgather_base}. */
    public static CallKind of(String type) {
        String letters =
                Ascii.toLowerCase(type.replace("_", "").replace("-", "")).replaceFirst("^hccl", "");
        String usual = TYPES.entrySet().stream()
                .filter(entry -> letters.startsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(type);
        return new CallKind(usual, "", null, -1, -1, -1, usual + "#", "", false);
    }

    /** Returns a copy in the named process group. Without one, the group is inferred. */
    public CallKind inGroup(String name) {
        return new CallKind(type, name, track, bytes, received, peer, prefix, suffix, shard);
    }

    /** Returns a copy on a stream or thread, which helps to tell groups without names apart. */
    public CallKind on(Track where) {
        return new CallKind(type, group, where, bytes, received, peer, prefix, suffix, shard);
    }

    /** Returns a copy with a message size. A negative one is taken as unknown. */
    public CallKind withBytes(long size) {
        return new CallKind(type, group, track, Math.max(-1, size), received, peer, prefix, suffix, shard);
    }

    /** Returns a copy whose size is only one member's shard of a gather or a scatter, as some profilers give it. */
    public CallKind sizedByShard() {
        return new CallKind(type, group, track, bytes, received, peer, prefix, suffix, true);
    }

    /** Returns whether a call's size must be multiplied by its group's to give the whole message. */
    public boolean isSizedByShard() {
        return shard;
    }

    /** Returns a copy with how much an all-to-all brings this rank, which tells its share of the work that follows. */
    public CallKind withReceivedBytes(long size) {
        return new CallKind(type, group, track, bytes, Math.max(-1, size), peer, prefix, suffix, shard);
    }

    /** Returns a copy with the global rank at the other end. A negative one is taken as unknown. */
    public CallKind withPeer(int rank) {
        return new CallKind(type, group, track, bytes, received, Math.max(-1, rank), prefix, suffix, shard);
    }

    /** Returns a copy with the other end's position in the group. The profile turns it into a rank where it can. */
    public CallKind withLocalPeer(int position) {
        return new CallKind(
                type, group, track, bytes, received, position < 0 ? -1 : -2 - position, prefix, suffix, shard);
    }

    /** Returns the other end's position in the group, or a negative number. */
    int localPeer() {
        return -2 - peer;
    }

    boolean namesPeer() {
        return peer != -1;
    }

    /** Returns a copy whose calls are named by their sequence number between two texts. */
    public CallKind named(String before, String after) {
        return new CallKind(type, group, track, bytes, received, peer, before, after, shard);
    }

    /**
     * Returns the operation, in one spelling for all profilers: {@code allReduce}, {@code allGather}, {@code
     * reduceScatter}, {@code allToAll}, {@code broadcast}, {@code send}, {@code receive}, {@code batchSendRecv} and so on.
     */
    public String type() {
        return type;
    }

    /** Returns the process group's name. */
    public Optional<String> group() {
        return Optional.ofNullable(Strings.emptyToNull(group));
    }

    /** Returns the stream or thread. */
    public Optional<Track> track() {
        return Optional.ofNullable(track);
    }

    /** Returns the global rank at the other end of a send or receive. */
    public OptionalInt peer() {
        return peer < 0 ? OptionalInt.empty() : OptionalInt.of(peer);
    }

    /** Returns the name of the call with this number, as its profiler spells it. */
    public String name(int sequence) {
        return prefix + sequence + suffix;
    }

    /** Returns whether this is a send, a receive or a batch of both. */
    public boolean pointToPoint() {
        return pointToPoint;
    }

    boolean hasType() {
        return !type.equals(UNKNOWN_TYPE);
    }

    /** Fills the blanks from another description of the same call. */
    CallKind or(CallKind other) {
        CallKind typed = hasType() ? this : other;
        return new CallKind(
                typed.type,
                group.isEmpty() ? other.group : group,
                track == null ? other.track : track,
                bytes < 0 ? other.bytes : bytes,
                received < 0 ? other.received : received,
                namesPeer() ? peer : other.peer,
                typed.prefix,
                typed.suffix,
                bytes < 0 ? other.shard : shard);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CallKind that
                && type.equals(that.type)
                && group.equals(that.group)
                && Objects.equals(track, that.track)
                && bytes == that.bytes
                && received == that.received
                && peer == that.peer
                && shard == that.shard
                && prefix.equals(that.prefix)
                && suffix.equals(that.suffix);
    }

    @Override
    public int hashCode() {
        return Objects.hash(type, group, track, bytes, peer, prefix, suffix);
    }

    @Override
    public String toString() {
        return Text.line(type
                + (group.isEmpty() ? "" : " in " + group)
                + (peer < 0 ? "" : " with rank " + peer)
                + (bytes < 0 ? "" : " of " + bytes + " bytes"));
    }
}
