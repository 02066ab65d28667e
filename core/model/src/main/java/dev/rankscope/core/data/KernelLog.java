package dev.rankscope.core.data;

import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.StepFinder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Device work in the order in which a reader met it. */
final class KernelLog {
    private final EventLog log;
    private final LaunchLinker.Column launches = new LaunchLinker.Column();
    private final Map<Integer, KernelCalls.Description> descriptions = new HashMap<>();

    /** By name id: whether it is a communication call, and whether it is part of one. */
    private final BitSet callNames = new BitSet();

    private final BitSet partNames = new BitSet();
    private int judgedNames;

    KernelLog(String source) {
        log = new EventLog(source);
    }

    /** Returns what a kernel of this name is, or nothing if it only repeats a call that the profile lists apart. */
    Optional<Kernels.Category> categoryOf(String name) {
        int id = log.idOf(name);
        for (; judgedNames < log.nameCount(); judgedNames++) {
            callNames.set(judgedNames, CommunicationNames.isCall(log.nameOfId(judgedNames)));
            partNames.set(judgedNames, CommunicationNames.isPartOfCall(log.nameOfId(judgedNames)));
        }
        return partNames.get(id)
                ? Optional.empty()
                : Optional.of(callNames.get(id) ? Kernels.Category.COMMUNICATION : Kernels.Category.COMPUTE);
    }

    void add(Kernels.Category category, String name, Track stream, Launch launch, long start, long end) {
        launches.add(launch);
        log.add(log.idOf(name), category, stream, start, end);
    }

    /** Attaches what the latest kernel says of its call. */
    void describeLatest(KernelCalls.Description description) {
        descriptions.put(log.size() - 1, description);
    }

    List<KernelCalls.Kernel> communication() {
        return IntStream.range(0, log.size())
                .filter(row -> log.is(row, Kernels.Category.COMMUNICATION))
                .mapToObj(row -> new KernelCalls.Kernel(
                        log.name(row),
                        log.track(row),
                        launches.get(row),
                        descriptions.getOrDefault(
                                row,
                                new KernelCalls.Description(
                                        CallKind.UNKNOWN, Calls.UNNUMBERED, log.start(row), log.end(row)))))
                .toList();
    }

    Kernels table(boolean wanted, long origin, LaunchLinker linker, IntUnaryOperator keptSlice) {
        int[] order = Order.by(wanted ? log.size() : 0, log::start);
        long[] leads = new long[order.length];
        long[] slices = new long[order.length];
        for (int i = 0; i < order.length; i++) {
            Launch launch = launches.get(order[i]);
            leads[i] = log.start(order[i]) - linker.time(launch, log.start(order[i]));
            slices[i] = keptSlice.applyAsInt(linker.slice(launch));
        }
        return new Kernels(
                new EventColumns(log, order, origin), new Launches(new PackedLongs(leads), new PackedLongs(slices)));
    }

    Compute digest(boolean wanted, List<Step> steps, long origin, LaunchLinker linker, SliceLog.Digest host) {
        int[] order = Order.by(wanted ? log.size() : 0, log::start);
        long[] stepEnds = steps.stream().mapToLong(Step::end).toArray();
        Totals.Builder totals = new Totals.Builder();
        StepFinder finder = new StepFinder(steps);
        int count = 0;
        for (int i : order) {
            if (!log.is(i, Kernels.Category.COMMUNICATION)) {
                order[count++] = i;
                int step = finder.at(linker.time(launches.get(i), log.start(i)) + origin);
                totals.add(log.name(i), step, log.end(i) - log.start(i));
                if (step >= 0) {
                    stepEnds[step] = Math.max(stepEnds[step], log.end(i) + origin);
                }
            }
        }
        Intervals busy = count > 0
                ? Intervals.union(count, i -> log.start(order[i]) + origin, i -> log.end(order[i]) + origin)
                : host.busy();
        return new Compute(busy, count > 0, ImmutableLongArray.copyOf(stepEnds), totals.build(), host.totals());
    }
}
