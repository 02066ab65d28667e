package dev.rankscope.formats.kineto;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.DataTypes;
import dev.rankscope.formats.chrome.TraceEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Reads what one event says of a communication call. */
final class Messages {
    private final KinetoGroups groups;
    private final Map<String, CallKind> byType = new HashMap<>();

    Messages(KinetoGroups groups) {
        this.groups = groups;
    }

    /** Reads the arguments that kernels and {@code record_param_comms} slices carry. */
    CallKind ofArguments(TraceEvent event) {
        String type = event.argument("Collective name").text();
        long input = event.argument("In msg nelems").number(-1);
        long output = event.argument("Out msg nelems").number(-1);
        long elements = Math.max(input, output);
        CallKind kind = kind(type);
        long least = Math.min(input, output);
        // A gather's output holds one input of each member, which gives the group's size away.
        if ((kind.type().equals("allGather") || kind.type().equals("reduceScatter"))
                && least > 0
                && elements % least == 0
                && elements / least <= RankRecorder.MAX_RANKS) {
            groups.atLeast((int) (elements / least));
        }
        String dtype = event.argument("dtype").text();
        CallKind sized = switch (kind.type()) {
            case "allToAll" ->
                kind.withBytes(DataTypes.bytes(input < 0 ? output : input, dtype))
                        .withReceivedBytes(DataTypes.bytes(output, dtype));
            case "allGather" ->
                (output < 0 && input >= 0 ? kind.sizedByShard() : kind).withBytes(DataTypes.bytes(elements, dtype));
            default -> kind.withBytes(DataTypes.bytes(elements, dtype));
        };
        return sized.inGroup(groups.of(event))
                .withPeer(event.argument(type.equals("send") ? "Dst Rank" : "Src Rank")
                        .integer(-1));
    }

    static OptionalInt sequence(TraceEvent event) {
        int number = event.argument("Seq").integer(Integer.MIN_VALUE);
        return number == Integer.MIN_VALUE ? OptionalInt.empty() : OptionalInt.of(number);
    }

    /** Reads a range such as {@code nccl:all_reduce}. The peer in {@code nccl:recv 1<-0} is not a global rank. */
    CallKind ofRange(TraceEvent event) {
        String type = Splitter.on(' ')
                .split(event.name.substring(event.name.indexOf(':') + 1))
                .iterator()
                .next();
        List<Tree> shapes = event.argument("Input Dims").items();
        List<Tree> types = event.argument("Input type").items();
        if (shapes.isEmpty() || types.isEmpty()) {
            return kind(type);
        }
        long elements = shapes.get(0).items().stream()
                .mapToLong(size -> size.number(-1))
                .reduce(1, (a, b) -> a < 0 || b < 0 ? -1 : LongMath.saturatedMultiply(a, b));
        // A range has the shape of the input, which for a gather is one shard.
        return (kind(type).type().equals("allGather") ? kind(type).sizedByShard() : kind(type))
                .withBytes(DataTypes.bytes(elements, types.get(0).text()));
    }

    private CallKind kind(String type) {
        return type.isEmpty() || type.equals("coalesced")
                ? CallKind.UNKNOWN
                : byType.computeIfAbsent(type, CallKind::of);
    }
}
