package dev.rankscope.core.data;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Turns communication kernels into calls, described by their own arguments or by the host slices around their launch. */
final class KernelCalls {
    /** Frameworks nest up to three descriptions around one launch. */
    private static final int DEEPEST = 3;

    /** A batch of up to this many sends and receives talks to a stage's or a ring's neighbours, and is split into them. */
    private static final int LARGEST_SPLIT_BATCH = 4;

    /** A dropped kernel here and there is damage. From this share of the host's calls, they run without kernels. */
    private static final double KERNELLESS_SHARE = 0.1;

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

    /**
     * A communication kernel, with what it says of itself.
     *
     * @param ownStream whether its stream runs no compute
     */
    record Kernel(String name, Track stream, boolean ownStream, Launch launch, Description own) {}

    /** One thread's descriptions by start, and which of them belong to a kernel. */
    private record HostThread(List<Description> slices, BitSet used) {}

    private record Call(Kernel kernel, Description description) {}

    void describe(long thread, Description description) {
        byThread.computeIfAbsent(thread, unseen -> new ArrayList<>()).add(description);
    }

    void alias(String alias, String name) {
        aliases.put(alias, name);
    }

    void defaultGroup(String name) {
        defaultGroup = Optional.of(name);
    }

    /** Adds the calls, and returns how many more the host made without launching any kernel. */
    @CanIgnoreReturnValue
    int addTo(
            CallLog log,
            List<Kernel> kernels,
            LaunchLinker linker,
            Predicate<String> isAlone,
            Consumer<String> warnings) {
        Map<Long, HostThread> threads = new HashMap<>();
        byThread.forEach((thread, slices) -> threads.put(
                thread,
                new HostThread(
                        ImmutableList.sortedCopyOf(
                                Comparator.comparingLong(Description::start).thenComparingLong(slice -> -slice.end),
                                slices),
                        new BitSet())));
        List<Call> calls = new ArrayList<>();
        List<Call> backlog = new ArrayList<>();
        for (int i : Order.by(kernels.size(), k -> linker.time(kernels.get(k).launch, 0))) {
            Kernel kernel = kernels.get(i);
            OptionalLong thread = linker.thread(kernel.launch);
            HostThread host = thread.isPresent() ? threads.get(thread.getAsLong()) : null;
            if (host == null) {
                (linker.isKnown(kernel.launch) || kernel.own.kind.hasType() ? calls : backlog)
                        .add(new Call(kernel, kernel.own));
            } else {
                described(kernel.own, host, linker.time(kernel.launch, 0))
                        .forEach(description -> calls.add(new Call(kernel, description)));
            }
        }
        calls.addAll(likeTheOthers(backlog, calls));
        record(calls, log, linker, warnings);
        // A capture that stops without a synchronisation lacks the kernels of its last calls.
        long lastRun = kernels.stream()
                .mapToLong(kernel -> linker.time(kernel.launch, Long.MIN_VALUE))
                .max()
                .orElse(Long.MAX_VALUE);
        List<CallKind> kernelless = threads.values().stream()
                .flatMap(host -> unused(host, lastRun).stream())
                .filter(kind -> kind.group().filter(isAlone).isEmpty())
                .toList();
        if (kernelless.size() <= KERNELLESS_SHARE * calls.size()) {
            return 0;
        }
        warnings.accept(Text.count(kernelless.size(), "call") + " of type "
                + Text.some(new TreeSet<>(Lists.transform(kernelless, CallKind::type)))
                + " launched no kernel, as on copy engines, so waiting in them cannot be measured.");
        return kernelless.size();
    }

    /** Outer slices know more than inner ones, so they are asked first. A batch is described by the slices before its launch. */
    private static List<Description> described(Description own, HostThread host, long launch) {
        List<Description> slices = host.slices;
        int latest = Order.floor(slices.size(), i -> slices.get(i).start, launch);
        int firstUnused = host.used.previousSetBit(latest) + 1;
        Description whole = own;
        List<Description> batch = new ArrayList<>();
        for (int i = Math.min(firstUnused, Math.max(0, latest + 1 - DEEPEST)); i <= latest; i++) {
            if (launch <= slices.get(i).end) {
                whole = whole.or(slices.get(i));
                host.used.set(i);
            } else if (i >= firstUnused
                    && slices.get(i).kind.hasType()
                    && (batch.isEmpty() || slices.get(i).start >= batch.get(batch.size() - 1).end)) {
                batch.add(slices.get(i));
            }
        }
        if (batch.isEmpty() || (whole.kind.hasType() && !whole.kind.type().equals("batchSendRecv"))) {
            return List.of(whole);
        }
        host.used.set(firstUnused, latest + 1);
        Description kernel = whole;
        boolean transfers = batch.stream().allMatch(part -> part.kind.pointToPoint());
        if (transfers
                && batch.size() <= LARGEST_SPLIT_BATCH
                && batch.stream().allMatch(part -> part.kind.namesPeer())) {
            return Lists.transform(
                    batch,
                    part -> new Description(part.kind.or(kernel.kind), Calls.UNNUMBERED, kernel.start, kernel.end));
        }
        CallKind kind = transfers ? CallKind.of("batchSendRecv") : CallKind.UNKNOWN;
        return List.of(new Description(
                kind.or(kernel.kind).or(batch.get(batch.size() - 1).kind.withPeer(-1)),
                kernel.sequence,
                kernel.start,
                kernel.end));
    }

    /** Returns the outermost descriptions, up to a moment, that no kernel belongs to. */
    private static List<CallKind> unused(HostThread host, long until) {
        List<CallKind> kinds = new ArrayList<>();
        long done = Long.MIN_VALUE;
        for (int i = 0; i < host.slices.size(); i++) {
            Description slice = host.slices.get(i);
            if (slice.start >= done && slice.start <= until && !host.used.get(i) && slice.kind.hasType()) {
                kinds.add(slice.kind);
            }
            done = Math.max(done, slice.end);
        }
        return kinds;
    }

    private void record(List<Call> calls, CallLog log, LaunchLinker linker, Consumer<String> warnings) {
        Map<Track, Multiset<Optional<String>>> onStream = new HashMap<>();
        calls.forEach(call -> onStream.computeIfAbsent(call.kernel.stream, stream -> HashMultiset.create())
                .add(call.description.kind.group()));
        Map<Track, Optional<String>> usual =
                ImmutableMap.copyOf(Maps.transformValues(onStream, KernelCalls::usualGroup));
        Map<String, CallKind> byName = new HashMap<>();
        Map<String, Boolean> nccl = new HashMap<>();
        int adopted = 0;
        for (Call call : calls) {
            Kernel kernel = call.kernel;
            Optional<String> group = call.description.kind.group();
            if (group.isEmpty() && nccl.computeIfAbsent(kernel.name, CommunicationNames::isNccl)) {
                group = linker.isGraph(kernel.launch)
                        ? Optional.empty()
                        : usual.getOrDefault(kernel.stream, Optional.empty());
                adopted += group.isPresent() ? 1 : 0;
                group = group.or(() -> defaultGroup);
            }
            CallKind kind = call.description
                    .kind
                    .or(byName.computeIfAbsent(kernel.name, CommunicationNames::kindOf))
                    .inGroup(group.map(name -> aliases.getOrDefault(name, name)).orElse(""));
            // Calls of several groups share the stream that computes, so it says nothing of theirs.
            kind = kernel.ownStream ? kind.on(kernel.stream) : kind;
            log.add(
                    kind.pointToPoint() ? kind : kind.withPeer(-1),
                    call.description.sequence,
                    kernel.launch,
                    call.description.start,
                    call.description.end);
        }
        if (adopted > 0) {
            warnings.accept("took the group of " + Text.count(adopted, "kernel") + " from others on the same stream.");
        }
    }

    /** A few kernels that lost their arguments belong to the one group of all the others. Many are a group of their own. */
    private static Optional<String> usualGroup(Multiset<Optional<String>> groups) {
        List<String> named =
                groups.elementSet().stream().flatMap(Optional::stream).toList();
        return named.size() == 1 && 2 * groups.count(Optional.empty()) <= groups.size()
                ? Optional.of(named.get(0))
                : Optional.empty();
    }

    /** A kernel that was launched before the capture has no description. It does what the others of its name and stream do. */
    private static List<Call> likeTheOthers(List<Call> backlog, List<Call> described) {
        SetMultimap<List<Object>, String> types = LinkedHashMultimap.create();
        for (Call call : backlog.isEmpty() ? List.<Call>of() : described) {
            if (call.description.kind.hasType()) {
                types.put(List.of(call.kernel.name, call.kernel.stream), call.description.kind.type());
            }
        }
        return Lists.transform(backlog, call -> {
            Set<String> usual = types.get(List.of(call.kernel.name, call.kernel.stream));
            return usual.size() != 1
                    ? call
                    : new Call(
                            call.kernel,
                            call.description.or(
                                    new Description(CallKind.of(usual.iterator().next()), Calls.UNNUMBERED, 0, 0)));
        });
    }
}
