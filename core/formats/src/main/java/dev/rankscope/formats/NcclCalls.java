package dev.rankscope.formats;

import com.google.common.base.Ascii;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns NCCL and RCCL kernels into calls, described by their arguments or by the slices around their launch. */
final class NcclCalls {
    private static final Pattern TYPE_IN_NAME =
            Pattern.compile("AllReduce|AllGather|ReduceScatter|Broadcast|SendRecv|AllToAll|Reduce");

    private record Kernel(Message message, String fallbackType, long stream, long correlation, long start, long end) {}

    private record HostSlice(Message message, long start, long end) {}

    private final List<Kernel> kernels = new ArrayList<>();
    private final Map<Long, List<HostSlice>> parameters = new HashMap<>();
    private final Map<Long, List<HostSlice>> ranges = new HashMap<>();
    private final Map<String, String> typesByName = new HashMap<>();

    void hostSlice(TraceEvent event, KinetoGroups groups) {
        boolean range = event.name.startsWith("nccl:");
        Message message = range ? Message.ofRange(event) : Message.ofArguments(event, groups);
        if (!message.type().equals("wait")) {
            (range ? ranges : parameters)
                    .computeIfAbsent(event.thread, thread -> new ArrayList<>())
                    .add(new HostSlice(message, event.start, event.end()));
        }
    }

    void kernel(TraceEvent event, KinetoGroups groups) {
        String type = typesByName.computeIfAbsent(
                event.name,
                name -> TYPE_IN_NAME
                        .matcher(name)
                        .results()
                        .findFirst()
                        .map(found -> Ascii.toLowerCase(found.group()))
                        .orElse("collective"));
        kernels.add(new Kernel(
                Message.ofArguments(event, groups), type, event.thread, event.correlation, event.start, event.end()));
    }

    boolean hasHostCalls() {
        return !ranges.isEmpty();
    }

    void record(RankRecorder recorder, KinetoGroups groups, DeviceWork work) {
        Stream.concat(parameters.values().stream(), ranges.values().stream())
                .forEach(slices -> slices.sort(Comparator.comparingLong(HostSlice::start)));
        List<Message> messages =
                kernels.stream().map(kernel -> describe(kernel, work)).toList();
        Map<Long, Set<String>> groupsOnStream = new HashMap<>();
        for (int i = 0; i < kernels.size(); i++) {
            Set<String> named = groupsOnStream.computeIfAbsent(kernels.get(i).stream(), stream -> new HashSet<>());
            if (!messages.get(i).group().isEmpty()) {
                named.add(messages.get(i).group());
            }
        }
        Map<String, CallKind> byType = new HashMap<>();
        int inferred = 0;
        for (int i = 0; i < kernels.size(); i++) {
            Kernel kernel = kernels.get(i);
            Message message = messages.get(i);
            String group = message.group();
            Set<String> named = groupsOnStream.getOrDefault(kernel.stream(), Set.of());
            if (group.isEmpty() && named.size() == 1) {
                group = named.iterator().next();
                inferred++;
            }
            String type = message.type().isEmpty() || message.type().equals("coalesced")
                    ? kernel.fallbackType()
                    : message.type();
            CallKind kind = byType.computeIfAbsent(type, CallKind::of)
                    .inGroup(groups.resolve(group))
                    .onLane(kernel.stream())
                    .withBytes(message.bytes());
            recorder.call(
                    kind.pointToPoint() ? kind.withPeer(message.peer()) : kind,
                    message.sequence(),
                    work.launchTime(kernel.correlation(), kernel.start()),
                    kernel.start(),
                    kernel.end());
        }
        if (inferred > 0) {
            recorder.warn("took the group of " + Text.count(inferred, "kernel") + " from others on the same stream.");
        }
    }

    private Message describe(Kernel kernel, DeviceWork work) {
        Message message = kernel.message();
        OptionalLong thread = work.launchThread(kernel.correlation());
        if (thread.isPresent()) {
            long time = work.launchTime(kernel.correlation(), 0);
            for (Map<Long, List<HostSlice>> byThread : List.of(parameters, ranges)) {
                List<HostSlice> slices = byThread.getOrDefault(thread.getAsLong(), List.of());
                int around = Order.floor(slices.size(), i -> slices.get(i).start(), time);
                if (around >= 0 && time <= slices.get(around).end()) {
                    message = message.or(slices.get(around).message());
                }
            }
        }
        return message;
    }
}
