package dev.rankscope.formats;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.internal.Tree;
import java.util.List;

/**
 * What one event says of a communication call. The rest comes from the slices around its launch.
 *
 * @param type the operation, or empty
 * @param group the group, or empty
 * @param bytes the size, or -1
 * @param peer the other end, or -1
 */
record Message(String type, String group, long bytes, int peer, int sequence) {

    /** Reads the arguments that kernels and {@code record_param_comms} slices carry. */
    static Message ofArguments(TraceEvent event, KinetoGroups groups) {
        String type = event.argument("Collective name").text();
        long elements = Math.max(
                event.argument("In msg nelems").number(-1),
                event.argument("Out msg nelems").number(-1));
        return new Message(
                type,
                groups.of(event),
                DataTypes.bytes(elements, event.argument("dtype").text()),
                event.argument(type.equals("send") ? "Dst Rank" : "Src Rank").integer(-1),
                event.argument("Seq").integer(Calls.UNNUMBERED));
    }

    /** Reads a range such as {@code nccl:all_reduce}. The peer in {@code nccl:recv 1<-0} is not a global rank. */
    static Message ofRange(TraceEvent event) {
        String type = Splitter.on(' ')
                .split(event.name.substring(event.name.indexOf(':') + 1))
                .iterator()
                .next();
        List<Tree> shapes = event.argument("Input Dims").items();
        List<Tree> types = event.argument("Input type").items();
        long bytes = -1;
        if (!shapes.isEmpty() && !types.isEmpty()) {
            long elements = shapes.get(0).items().stream()
                    .mapToLong(size -> size.number(-1))
                    .reduce(1, (a, b) -> a < 0 || b < 0 ? -1 : LongMath.saturatedMultiply(a, b));
            bytes = DataTypes.bytes(elements, types.get(0).text());
        }
        return new Message(type, "", bytes, -1, Calls.UNNUMBERED);
    }

    /** Fills the blanks from another message. */
    Message or(Message other) {
        return new Message(
                type.isEmpty() ? other.type : type,
                group.isEmpty() ? other.group : group,
                bytes < 0 ? other.bytes : bytes,
                peer < 0 ? other.peer : peer,
                sequence == Calls.UNNUMBERED ? other.sequence : sequence);
    }
}
