package dev.rankscope.formats.nsight;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.RankRecorder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Describes NCCL's kernels by the ranges of its calls. Calls between {@code ncclGroupStart} and {@code ncclGroupEnd}
 * share the kernel that the latter launches.
 */
final class NcclRanges {
    private static final Pattern CALL = Pattern.compile(
            "nccl(AllReduce|AllGather|ReduceScatter|Broadcast|Bcast|Reduce|Send|Recv|AlltoAll|Gather|Scatter)");

    /** Without payloads, a batch with sends to more ranks than a pipeline stage has neighbours is an all-to-all. */
    private static final int NEIGHBOURS = 2;

    private enum Role {
        CALL,
        GROUP_START,
        GROUP_END,
        FRAMEWORK,
        OTHER
    }

    private record Name(Role role, CallKind kind) {}

    private record Range(Name name, Payloads.Payload payload, long start, long end) {
        CallKind kind() {
            CallKind kind = name.kind
                    .inGroup(payload.communicator())
                    .withBytes(payload.bytes())
                    .withLocalPeer(name.kind.pointToPoint() ? payload.peer() : -1);
            return kind.type().equals("allGather") || kind.type().equals("reduceScatter") ? kind.sizedByShard() : kind;
        }

        boolean is(String type) {
            return name.kind.type().equals(type);
        }
    }

    private final Map<String, Name> names = new HashMap<>();
    private final Map<Long, List<Range>> byThread = new HashMap<>();

    void add(String text, Payloads.Payload payload, long thread, long start, long end) {
        Name name = names.computeIfAbsent(text, NcclRanges::parse);
        if (name.role != Role.OTHER) {
            byThread.computeIfAbsent(thread, unseen -> new ArrayList<>()).add(new Range(name, payload, start, end));
        }
    }

    private static Name parse(String text) {
        Matcher call = CALL.matcher(text);
        if (call.matches()) {
            return new Name(
                    Role.CALL, CallKind.of(Ascii.toLowerCase(call.group(1).replace("Bcast", "broadcast"))));
        } else if (text.startsWith("nccl:") && !text.equals("nccl:coalesced")) {
            return new Name(
                    Role.FRAMEWORK,
                    CallKind.of(Splitter.on(' ')
                            .splitToList(text.substring("nccl:".length()))
                            .get(0)));
        }
        return new Name(
                text.equals("ncclGroupStart")
                        ? Role.GROUP_START
                        : text.equals("ncclGroupEnd") ? Role.GROUP_END : Role.OTHER,
                CallKind.UNKNOWN);
    }

    /** PyTorch's own ranges say less, and serve only where NCCL's are missing. */
    void describe(RankRecorder recorder) {
        boolean hasCalls = names.values().stream().anyMatch(name -> name.role == Role.CALL);
        byThread.forEach((thread, ranges) -> {
            ranges.sort(Comparator.comparingLong(Range::start).thenComparingLong(range -> -range.end));
            List<Range> batch = new ArrayList<>();
            int depth = 0;
            long allToAllUntil = Long.MIN_VALUE;
            for (Range range : ranges) {
                Role role = range.name.role;
                depth = Math.max(0, depth + (role == Role.GROUP_START ? 1 : role == Role.GROUP_END ? -1 : 0));
                if (role == Role.FRAMEWORK && hasCalls) {
                    allToAllUntil = range.is("allToAll") ? range.end : allToAllUntil;
                } else if (role == Role.CALL && depth > 0) {
                    batch.add(range);
                } else if (role == Role.CALL || role == Role.FRAMEWORK) {
                    describe(recorder, thread, range.kind(), range.start, range.end);
                } else if (depth == 0 && !batch.isEmpty()) {
                    describeBatch(recorder, thread, batch, range.end, batch.get(0).start < allToAllUntil);
                    batch.clear();
                }
            }
        });
    }

    private static void describe(RankRecorder recorder, long thread, CallKind kind, long start, long end) {
        recorder.describeCalls(kind, OptionalInt.empty(), thread, start, end);
    }

    private static void describeBatch(
            RankRecorder recorder, long thread, List<Range> batch, long end, boolean saidAllToAll) {
        Range first = batch.get(0);
        boolean oneGroup =
                batch.stream().allMatch(part -> part.payload.communicator().equals(first.payload.communicator()));
        if (oneGroup && first.name.kind.pointToPoint() && (saidAllToAll || isAllToAll(batch))) {
            describe(
                    recorder,
                    thread,
                    CallKind.of("allToAll")
                            .inGroup(first.payload.communicator())
                            .withBytes(bytes(batch, "send"))
                            .withReceivedBytes(bytes(batch, "receive")),
                    first.start,
                    end);
        } else if (oneGroup && (batch.size() == 1 || !first.name.kind.pointToPoint())) {
            describe(recorder, thread, first.kind().withBytes(bytes(batch, first.name.kind.type())), first.start, end);
        } else {
            batch.forEach(part -> describe(recorder, thread, part.kind(), part.start, part.end));
        }
    }

    /** An all-to-all sends to every member in turn, the caller included. */
    private static boolean isAllToAll(List<Range> batch) {
        List<Range> sends = batch.stream().filter(part -> part.is("send")).toList();
        return 2 * sends.size() == batch.size()
                && (sends.get(0).payload.peer() < 0
                        ? sends.size() > NEIGHBOURS
                        : sends.size() > 1
                                && IntStream.range(0, sends.size())
                                        .allMatch(i -> sends.get(i).payload.peer() == i));
    }

    private static long bytes(List<Range> batch, String type) {
        return batch.stream()
                .filter(part -> part.is(type))
                .mapToLong(part -> part.payload.bytes())
                .reduce((a, b) -> a < 0 || b < 0 ? -1 : LongMath.saturatedAdd(a, b))
                .orElse(-1);
    }
}
