package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Compares the capture windows of one rank, and puts their events together anew. */
final class CaptureWindows {
    private CaptureWindows() {}

    /** Returns when the window's steps start, or else its calls or any events; 0 if it has none. */
    static long start(RankData window) {
        if (!window.steps().isEmpty()) {
            return window.steps().get(0).start();
        }
        return window.calls().size() > 0
                ? window.calls().start(0)
                : window.windows().size() > 0 ? window.windows().start(0) : 0;
    }

    static long end(RankData window) {
        if (!window.steps().isEmpty()) {
            return window.steps().reverse().get(0).end();
        }
        return window.calls().size() > 0 ? window.calls().end(window.calls().size() - 1) : start(window);
    }

    /** What copies of one capture share. */
    record Identity(Optional<String> host, OptionalInt device, long start, long fingerprint) {
        static Identity of(RankData window) {
            return new Identity(
                    window.origin().hostId(),
                    window.origin().device(),
                    CaptureWindows.start(window),
                    window.facts().fingerprint());
        }
    }

    /** Joins windows that follow each other in time. The gaps between them belong to no step. */
    static RankData join(List<RankData> windows) {
        Origin origin = windows.get(0).origin();
        ImmutableList<Step> steps = stepsOf(windows);
        CallLog calls = new CallLog();
        KernelLog kernels = new KernelLog(origin.source());
        SliceLog slices = new SliceLog(origin.source());
        LaunchLinker linker = new LaunchLinker();
        int slicesBefore = 0;
        for (RankData window : windows) {
            copySlices(window.slices(), slices, linker);
            copyDeviceWork(window, slicesBefore, name -> Optional.empty(), calls, kernels);
            slicesBefore += window.slices().size();
        }
        SliceLog.Digest host = slices.digest(Needs.of(Needs.Part.KERNELS).and(Needs.slices(List.of(""))), steps, 0);
        return new RankData(
                origin,
                all(windows, RankData::warnings),
                new RankData.Content(
                        ImmutableSet.copyOf(all(windows, RankData::groups)).asList(),
                        steps,
                        Intervals.union(Lists.transform(windows, RankData::windows)),
                        calls.build(steps, 0, linker, host.keptRow()),
                        Compute.join(Lists.transform(windows, RankData::compute)),
                        kernels.table(true, 0, linker, host.keptRow()),
                        host.slices(),
                        Workload.join(Lists.transform(windows, RankData::workload)),
                        windows.get(0).digestedUse() == null ? null : DeviceUse.join(windows),
                        windows.stream()
                                .map(RankData::facts)
                                .reduce(RankData.Facts::and)
                                .orElseThrow()));
    }

    /** A window that repeats step numbers goes on counting, past a gap that says that its steps do not follow the last. */
    private static ImmutableList<Step> stepsOf(List<RankData> windows) {
        List<Step> steps = new ArrayList<>();
        NavigableSet<Integer> used = new TreeSet<>();
        for (RankData window : windows) {
            List<Integer> numbers = Lists.transform(window.steps(), Step::number);
            int shift = Collections.disjoint(used, numbers) ? 0 : used.last() + 2 - Collections.min(numbers);
            window.steps().forEach(step -> {
                steps.add(new Step(step.number() + shift, step.start(), step.end()));
                used.add(step.number() + shift);
            });
        }
        return ImmutableList.copyOf(steps);
    }

    /** Digests a rank's events again, with the kernels that pass a test as calls. */
    static RankData.Content reclassify(RankData rank, Function<String, Optional<CallKind>> communicates, Needs needs) {
        CallLog calls = new CallLog();
        KernelLog kernels = new KernelLog(rank.origin().source());
        SliceLog slices = new SliceLog(rank.origin().source());
        LaunchLinker linker = new LaunchLinker();
        copySlices(rank.slices(), slices, linker);
        copyDeviceWork(rank, 0, communicates, calls, kernels);
        SliceLog.Digest host = slices.digest(needs, rank.steps(), 0);
        long[] workload =
                rank.compute().steps().stream().mapToLong(StepWork::workload).toArray();
        return new RankData.Content(
                rank.groups(),
                rank.steps(),
                rank.windows(),
                calls.build(rank.steps(), 0, linker, host.keptRow()),
                new Compute(kernels.digest(true, rank.steps(), workload, 0, linker), rank.compute().host),
                kernels.table(
                        needs.has(Needs.Part.KERNELS) || needs.has(Needs.Part.LAUNCHES), 0, linker, host.keptRow()),
                host.slices(),
                rank.workload(),
                rank.kernels().size() == 0
                        ? rank.digestedUse()
                        : slices.deviceUse(needs, kernels, calls, linker, rank.steps(), rank.windows(), 0),
                rank.facts());
    }

    private static <T> ImmutableList<T> all(List<RankData> windows, Function<RankData, List<T>> part) {
        return windows.stream().flatMap(window -> part.apply(window).stream()).collect(toImmutableList());
    }

    /** A runtime call's row serves as its correlation id. */
    private static void copySlices(Slices from, SliceLog slices, LaunchLinker linker) {
        for (int i = 0; i < from.size(); i++) {
            int row = slices.add(
                    from.category(i),
                    from.name(i),
                    from.track(i),
                    from.start(i),
                    from.end(i),
                    from.sequence(i).orElse(-1));
            if (from.category(i) == Slices.Category.RUNTIME) {
                linker.add(row, from.thread(i), from.start(i), row, false);
            }
        }
    }

    private static void copyDeviceWork(
            RankData window,
            int slicesBefore,
            Function<String, Optional<CallKind>> communicates,
            CallLog calls,
            KernelLog kernels) {
        Calls from = window.calls();
        for (int i = 0; i < from.size(); i++) {
            calls.add(
                    from.sizedKind(i),
                    from.hasSequence(i) ? from.sequence(i) : Calls.UNNUMBERED,
                    launch(from.launchedBy(i), slicesBefore, from.launch(i), from.start(i)),
                    from.start(i),
                    from.end(i));
        }
        Kernels work = window.kernels();
        List<Optional<CallKind>> kinds = work.names().stream().map(communicates).toList();
        Set<Track> computing = IntStream.range(0, work.size())
                .filter(i -> work.category(i) == Kernels.Category.COMPUTE
                        && kinds.get(work.nameIndex(i)).isEmpty())
                .mapToObj(work::track)
                .collect(toImmutableSet());
        for (int i = 0; i < work.size(); i++) {
            Launch launch = launch(work.launchedBy(i), slicesBefore, work.launch(i), work.start(i));
            Optional<CallKind> kind =
                    work.category(i) == Kernels.Category.COMPUTE ? kinds.get(work.nameIndex(i)) : Optional.empty();
            kernels.add(
                    kind.isPresent() ? Kernels.Category.COMMUNICATION : work.category(i),
                    work.name(i),
                    work.track(i),
                    launch,
                    work.start(i),
                    work.end(i));
            if (kind.isPresent()) {
                calls.add(
                        kind.get().pointToPoint() || computing.contains(work.track(i))
                                ? kind.get()
                                : kind.get().on(work.track(i)),
                        Calls.UNNUMBERED,
                        launch,
                        work.start(i),
                        work.end(i));
            }
        }
    }

    private static Launch launch(OptionalInt slice, int slicesBefore, long time, long start) {
        return slice.isPresent()
                ? Launch.by((long) slicesBefore + slice.getAsInt())
                : time == start ? Launch.by(Long.MAX_VALUE) : Launch.at(time);
    }
}
