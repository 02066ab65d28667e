package dev.rankscope.core.data;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Turns communication kernels into calls, described by their own arguments or by the host slices around their launch. */
final class KernelCalls {
    /** Frameworks nest up to three descriptions around one launch. */
    private static final int DEEPEST = 3;

    private final Map<Long, List<Description>> byThread = new HashMap<>();
    private final Map<String, String> aliases = new HashMap<>();
    private Optional<String> defaultGroup = Optional.empty();

    /** What one event says of a call; {@code sequence} may be {@link Calls#UNNUMBERED}. */
    record Description(CallKind kind, int sequence, long start, long end) {
        Description or(Description other) {
            return new Description(
                    kind.or(other.kind), sequence == Calls.UNNUMBERED ? other.sequence : sequence, start, end);
        }
    }

    /** A communication kernel, with what it says of itself. */
    record Kernel(String name, Track stream, Launch launch, Description own) {}

    void describe(long thread, Description description) {
        byThread.computeIfAbsent(thread, unseen -> new ArrayList<>()).add(description);
    }

    void alias(String alias, String name) {
        aliases.put(alias, name);
    }

    void defaultGroup(String name) {
        defaultGroup = Optional.of(name);
    }

    void addTo(CallLog calls, List<Kernel> kernels, LaunchLinker linker, Consumer<String> warnings) {
        Map<Long, List<Description>> sorted = new HashMap<>();
        byThread.forEach((thread, slices) -> sorted.put(
                thread,
                ImmutableList.sortedCopyOf(
                        Comparator.comparingLong(Description::start).thenComparingLong(slice -> -slice.end), slices)));
        List<Description> described = kernels.stream()
                .map(kernel -> described(kernel, sorted, linker))
                .toList();
        SetMultimap<Track, String> groupsOnStream = LinkedHashMultimap.create();
        for (int i = 0; i < kernels.size(); i++) {
            Track stream = kernels.get(i).stream;
            described.get(i).kind.group().ifPresent(group -> groupsOnStream.put(stream, group));
        }
        Map<String, CallKind> byName = new HashMap<>();
        int inferred = 0;
        for (int i = 0; i < kernels.size(); i++) {
            Kernel kernel = kernels.get(i);
            Description call = described.get(i);
            Optional<String> group = call.kind.group();
            if (group.isEmpty() && groupsOnStream.get(kernel.stream).size() == 1) {
                group = groupsOnStream.get(kernel.stream).stream().findFirst();
                inferred++;
            }
            CallKind kind = call.kind
                    .or(byName.computeIfAbsent(kernel.name, CommunicationNames::kindOf))
                    .inGroup(group.map(name -> aliases.getOrDefault(name, name))
                            .or(() -> defaultGroup)
                            .orElse(""))
                    .on(kernel.stream);
            calls.add(
                    kind.pointToPoint() ? kind : kind.withPeer(-1), call.sequence, kernel.launch, call.start, call.end);
        }
        if (inferred > 0) {
            warnings.accept("took the group of " + Text.count(inferred, "kernel") + " from others on the same stream.");
        }
    }

    /** Outer slices know more than inner ones, so they are asked first. */
    private static Description described(Kernel kernel, Map<Long, List<Description>> byThread, LaunchLinker linker) {
        Description description = kernel.own;
        OptionalLong thread = linker.thread(kernel.launch);
        if (thread.isPresent()) {
            long time = linker.time(kernel.launch, 0);
            List<Description> slices = byThread.getOrDefault(thread.getAsLong(), List.of());
            int latest = Order.floor(slices.size(), i -> slices.get(i).start, time);
            for (int i = Math.max(0, latest + 1 - DEEPEST); i <= latest; i++) {
                description = time <= slices.get(i).end ? description.or(slices.get(i)) : description;
            }
        }
        return description;
    }
}
