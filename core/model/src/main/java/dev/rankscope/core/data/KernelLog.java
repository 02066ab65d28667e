package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.StepFinder;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Device work in the order in which a reader met it. */
final class KernelLog {
    private final EventLog log;
    private final LaunchLinker.Column launches = new LaunchLinker.Column();
    private final Map<Integer, KernelCalls.Description> descriptions = new HashMap<>();

    /** By name id: whether it is a communication call, and whether it is part of one. */
    private final BitSet callNames = new BitSet();

    private final BitSet partNames = new BitSet();
    private final BitSet communicating = new BitSet();
    private final Set<Track> computingStreams = new HashSet<>();
    private @Nullable Track latestComputing;
    private int judgedNames;

    KernelLog(String source) {
        log = new EventLog(source);
    }

    /** Returns what a kernel of this name is, or null if it only repeats a call that the profile lists apart. */
    Kernels.@Nullable Category categoryOf(String name) {
        int id = log.idOf(name);
        for (; judgedNames < log.nameCount(); judgedNames++) {
            callNames.set(judgedNames, CommunicationNames.isCall(log.nameOfId(judgedNames)));
            partNames.set(judgedNames, CommunicationNames.isPartOfCall(log.nameOfId(judgedNames)));
        }
        return partNames.get(id) ? null : callNames.get(id) ? Kernels.Category.COMMUNICATION : Kernels.Category.COMPUTE;
    }

    /** Notes that a stream computes, whether or not its kernels are kept. */
    void computes(Track stream) {
        if (!stream.equals(latestComputing)) {
            latestComputing = stream;
            computingStreams.add(stream);
        }
    }

    void add(Kernels.Category category, String name, Track stream, Launch launch, long start, long end) {
        launches.add(launch);
        if (category == Kernels.Category.COMMUNICATION) {
            communicating.set(log.size());
        }
        log.add(log.idOf(name), category, stream, start, end);
    }

    /** Attaches what the latest kernel says of its call. */
    void describeLatest(KernelCalls.Description description) {
        descriptions.put(log.size() - 1, description);
    }

    List<KernelCalls.Kernel> communication() {

        return communicating.stream()
                .mapToObj(row -> new KernelCalls.Kernel(
                        log.name(row),
                        log.track(row),
                        !computingStreams.contains(log.track(row)),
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

    /** {@code workload} has an entry for each step. */
    Compute.Device digest(boolean wanted, List<Step> steps, long[] workload, long origin, LaunchLinker linker) {
        int[] order = Order.by(wanted ? log.size() : 0, log::start);
        long[] ends = steps.stream().mapToLong(Step::end).toArray();
        long[] firstLaunches = ends.clone();
        long[] firstStarts = ends.clone();
        BitSet begun = new BitSet();
        // The first step is often a warm-up, so the samples skip it where there is a choice.
        int sampledFrom = steps.size() > 2 ? 1 : steps.isEmpty() ? -1 : 0;
        @Nullable LongArrayList[] samples = new LongArrayList[log.nameCount()];
        Totals.Builder totals = new Totals.Builder();
        StepFinder finder = new StepFinder(steps);
        int backlog = LaunchLinker.backlog(order.length, at -> linker.isKnown(launches.get(order[at])));
        int count = 0;
        for (int at = 0; at < order.length; at++) {
            int i = order[at];
            if (log.is(i, Kernels.Category.COMMUNICATION)) {
                continue;
            }
            order[count++] = i;
            long start = log.start(i) + origin;
            long end = log.end(i) + origin;
            long launch = launches.time(i, linker, log.start(i)) + origin;
            int step = at < backlog ? -1 : finder.at(launch);
            totals.add(log.name(i), step, end - start);
            if (step >= 0) {
                ends[step] = Math.max(ends[step], end);
                if (!begun.get(step)) {
                    begun.set(step);
                    firstLaunches[step] = launch;
                    firstStarts[step] = start;
                }
            }
            if (step >= sampledFrom && log.is(i, Kernels.Category.COMPUTE)) {
                sample(samples, log.nameId(i), start, end);
            }
        }
        return new Compute.Device(
                Intervals.union(count, i -> log.start(order[i]) + origin, i -> log.end(order[i]) + origin),
                IntStream.range(0, ends.length)
                        .mapToObj(step ->
                                new StepWork(firstLaunches[step], firstStarts[step], ends[step], workload[step]))
                        .collect(toImmutableList()),
                totals.build(),
                new KernelSamples(longest(samples), sampledFrom));
    }

    private static void sample(@Nullable LongArrayList[] samples, int name, long start, long end) {
        LongArrayList times = samples[name];
        if (times == null) {
            times = new LongArrayList();
            samples[name] = times;
        }
        if (times.size() < 2 * KernelSamples.RUNS) {
            times.add(start, end);
        }
    }

    private ImmutableMap<String, ImmutableLongArray> longest(@Nullable LongArrayList[] samples) {
        Map<Integer, long[]> sampled = new HashMap<>();
        for (int id = 0; id < samples.length; id++) {
            LongArrayList times = samples[id];
            if (times != null) {
                sampled.put(id, times.toArray());
            }
        }
        return sampled.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -KernelSamples.total(entry.getValue())))
                .limit(KernelSamples.NAMES)
                .collect(toImmutableMap(
                        entry -> log.nameOfId(entry.getKey()).intern(),
                        entry -> ImmutableLongArray.copyOf(entry.getValue())));
    }

    /** Returns when any work ran, before the origin is added. */
    Intervals running() {
        return Intervals.union(log.size(), log::start, log::end);
    }
}
