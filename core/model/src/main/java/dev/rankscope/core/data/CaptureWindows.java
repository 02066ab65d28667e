package dev.rankscope.core.data;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** Compares and joins the capture windows of one rank. */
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
                    window.fingerprint());
        }
    }

    /** Joins windows that follow each other in time. The gaps between them belong to no step. */
    static RankData join(List<RankData> windows) {
        Origin origin = windows.get(0).origin();
        ImmutableList<Step> steps = all(windows, RankData::steps);
        CallLog calls = new CallLog();
        KernelLog kernels = new KernelLog(origin.source());
        SliceLog slices = new SliceLog(origin.source());
        LaunchLinker linker = new LaunchLinker();
        int slicesBefore = 0;
        for (RankData window : windows) {
            copySlices(window.slices(), slices, linker);
            copyDeviceWork(window, slicesBefore, calls, kernels);
            slicesBefore += window.slices().size();
        }
        SliceLog.Digest host =
                slices.digest(Needs.of(Needs.Part.KERNELS).and(Needs.slices(List.of(""))), steps, 0, false);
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
                        all(windows, RankData::links),
                        windows.stream().mapToLong(RankData::fingerprint).sum()));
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
                linker.add(row, from.thread(i), from.start(i), row);
            }
        }
    }

    private static void copyDeviceWork(RankData window, int slicesBefore, CallLog calls, KernelLog kernels) {
        Calls from = window.calls();
        for (int i = 0; i < from.size(); i++) {
            calls.add(
                    from.hasBytes(i) ? from.kind(i).withBytes(from.bytes(i)) : from.kind(i),
                    from.hasSequence(i) ? from.sequence(i) : Calls.UNNUMBERED,
                    launch(from.launchedBy(i), slicesBefore, from.launch(i)),
                    from.start(i),
                    from.end(i));
        }
        Kernels work = window.kernels();
        for (int i = 0; i < work.size(); i++) {
            kernels.add(
                    work.category(i),
                    work.name(i),
                    work.track(i),
                    launch(work.launchedBy(i), slicesBefore, work.launch(i)),
                    work.start(i),
                    work.end(i));
        }
    }

    private static Launch launch(OptionalInt slice, int slicesBefore, long time) {
        return slice.isPresent() ? Launch.by((long) slicesBefore + slice.getAsInt()) : Launch.at(time);
    }
}
