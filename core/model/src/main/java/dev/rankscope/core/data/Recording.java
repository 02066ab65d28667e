package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import dev.rankscope.core.internal.StepFinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** One rank's raw events. Sorting, linking, nesting and the assignment to steps happen here, once for all formats. */
final class Recording {
    final Map<String, Group> groups = new LinkedHashMap<>();
    final List<Step> steps = new ArrayList<>();
    final CallLog calls = new CallLog();
    final KernelCalls kernelCalls = new KernelCalls();
    final KernelLog kernels;
    final SliceLog slices;
    final LaunchLinker linker = new LaunchLinker();
    final List<Link> links = new ArrayList<>();
    final Map<String, Duration> transits = new TreeMap<>();

    /** Moments and amounts in turn. */
    final LongArrayList workload = new LongArrayList();

    final Map<Integer, Map<DeviceUse.State, Duration>> splits = new HashMap<>();
    int leastSize;
    int hiddenGraphs;
    ProcessFacts process = ProcessFacts.UNKNOWN;
    boolean merged;
    long origin;
    boolean onCpu;

    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;
    private long fingerprint;
    private long lengths;

    Recording(String source) {
        kernels = new KernelLog(source);
        slices = new SliceLog(source);
    }

    /** Notes an event, kept or not. */
    void saw(long start, long end) {
        first = Math.min(first, start);
        last = Math.max(last, end);
        fingerprint += 31 * start + end;
        lengths += end - start;
    }

    /** Leaves the events as they are, so that more can follow. */
    RankData.Content digest(Needs needs, Consumer<String> warnings) {
        ImmutableList<Step> marked = steps.stream()
                .distinct()
                .map(step -> new Step(step.number(), step.start() + origin, step.end() + origin))
                .sorted(Comparator.comparingLong(Step::start))
                .collect(toImmutableList());
        SliceLog.Digest host = slices.digest(
                needs,
                marked,
                origin,
                onCpu,
                new Blocking(() -> Intervals.union(List.of(kernels.running(), calls.running()))));
        CallLog all = needs.has(Needs.Part.CALLS) ? calls.copy() : new CallLog();
        int kernelless = 0;
        if (needs.has(Needs.Part.CALLS)) {
            kernelless = kernelCalls.addTo(
                    all,
                    kernels.communication(),
                    linker,
                    name -> groups.containsKey(name) && groups.get(name).ranks().size() == 1,
                    warnings);
        }

        Calls built = all.build(marked, origin, linker, host.keptRow());
        Intervals windows = Intervals.union(first <= last ? 1 : 0, i -> first + origin, i -> last + origin);
        return new RankData.Content(
                ImmutableList.copyOf(groups.values()),
                marked,
                windows,
                built,
                new Compute(
                        kernels.digest(needs.has(Needs.Part.COMPUTE), marked, workloadOf(marked), origin, linker),
                        host.host()),
                kernels.table(
                        needs.has(Needs.Part.KERNELS) || needs.has(Needs.Part.LAUNCHES),
                        origin,
                        linker,
                        host.keptRow()),
                host.slices(),
                needs.has(Needs.Part.LAUNCHES) || marked.isEmpty() ? Workload.of(workload, origin) : Workload.NONE,
                splits.isEmpty()
                        ? slices.deviceUse(needs, kernels, all, linker, marked, windows, origin)
                        : DeviceUse.stated(marked, splits),
                new RankData.Facts(
                        ImmutableList.copyOf(links),
                        ImmutableMap.copyOf(transits),
                        kernelless,
                        hiddenGraphs,
                        leastSize,
                        fingerprint,
                        new RankData.Kin(process, merged, lengths)));
    }

    private long[] workloadOf(List<Step> marked) {
        long[] sums = new long[marked.size()];
        StepFinder finder = new StepFinder(marked);
        for (int i = 0; i < workload.size(); i += 2) {
            int step = finder.at(workload.get(i) + origin);
            if (step >= 0) {
                sums[step] = LongMath.saturatedAdd(sums[step], workload.get(i + 1));
            }
        }
        return sums;
    }
}
