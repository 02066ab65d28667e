package dev.rankscope.core.data;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongLongHashMap;
import com.google.common.collect.Maps;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.StepFinder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Goes through one device's work in order of time, and gives each instant its state. */
final class DeviceSweep {
    /** Nanoseconds. A device takes up to this long to start work that is queued, or that another stream's end has freed. */
    private static final long SMALL_GAP = 30_000;

    private final Kernels kernels;
    private final Slices slices;
    private final Calls calls;
    private final List<Step> steps;
    private final Intervals windows;
    private final HostActivity host;
    private final Map<DeviceUse.Section, Totals.Builder> totals = new EnumMap<>(DeviceUse.Section.class);

    /** The calls that stand for device work, where the profile has no kernels for them. They follow the kernels' rows. */
    private final int[] ownCalls;

    /** The rows of all work, by start. */
    private final int[] order;

    /** The device whose time is split. A process may have work on others too. */
    private final long device;

    /** When each step's time on the device begins and ends, for the steps that have any work. */
    private final List<Step> spans = new ArrayList<>();

    DeviceSweep(Kernels kernels, Slices slices, Calls calls, List<Step> steps, Intervals windows) {
        this.kernels = kernels;
        this.slices = slices;
        this.calls = calls;
        this.steps = steps;
        this.windows = windows;

        Arrays.stream(DeviceUse.Section.values()).forEach(section -> totals.put(section, new Totals.Builder()));
        boolean callsAreKernels = IntStream.range(0, kernels.size())
                .anyMatch(row -> kernels.category(row) == Kernels.Category.COMMUNICATION);
        ownCalls = IntStream.range(0, callsAreKernels || kernels.size() == 0 ? 0 : calls.size())
                .filter(call -> !(calls.kind(call).track().orElse(null) instanceof Track.HostThread))
                .toArray();
        order = Order.by(kernels.size() + ownCalls.length, this::start);
        host = new HostActivity(
                slices, new Blocking(() -> Intervals.union(order.length, i -> start(order[i]), i -> end(order[i]))));
        device = busiestDevice();
    }

    private long busiestDevice() {
        LongLongHashMap time = new LongLongHashMap();
        for (int row = 0; row < kernels.size(); row++) {
            time.addTo(deviceOf(row), kernels.end(row) - kernels.start(row));
        }
        long[] devices = time.keys().toArray();
        Arrays.sort(devices);
        Arrays.stream(devices)
                .forEach(id -> section(DeviceUse.Section.DEVICES).add(Long.toString(id), -1, time.get(id)));
        return Arrays.stream(devices)
                .boxed()
                .max(Comparator.comparingLong(time::get))
                .orElse(0L);
    }

    private long deviceOf(int kernel) {
        return kernels.track(kernel) instanceof Track.DeviceStream stream ? stream.device() : 0;
    }

    private boolean isCall(int row) {
        return row >= kernels.size();
    }

    private int call(int row) {
        return ownCalls[row - kernels.size()];
    }

    private long start(int row) {
        return isCall(row) ? calls.start(call(row)) : kernels.start(row);
    }

    private long end(int row) {
        return isCall(row) ? calls.end(call(row)) : kernels.end(row);
    }

    private OptionalInt launchedBy(int row) {
        return isCall(row) ? calls.launchedBy(call(row)) : kernels.launchedBy(row);
    }

    private long launch(int row) {
        return isCall(row) ? calls.launch(call(row)) : kernels.launch(row);
    }

    private Kernels.Category category(int row) {
        return isCall(row) ? Kernels.Category.COMMUNICATION : kernels.category(row);
    }

    DeviceUse run() {
        sumWork();
        if (!spans.isEmpty() && spans.get(0).start() == start(order[0])) {
            sumFirstLoading();
        }
        sweepDevice(Arrays.stream(order)
                .filter(row -> isCall(row) || deviceOf(row) == device)
                .toArray());
        sweepStreams();
        return new DeviceUse(
                Maps.toMap(totals.keySet(), section -> section(section).build()));
    }

    private Totals.Builder section(DeviceUse.Section section) {
        return requireNonNull(totals.get(section));
    }

    private void sumWork() {
        StepFinder finder = new StepFinder(steps);
        long[] first = new long[steps.size()];
        long[] last = new long[steps.size()];
        Arrays.fill(first, Long.MAX_VALUE);
        int backlog = LaunchLinker.backlog(order.length, at -> launch(order[at]) < start(order[at]));
        for (int at = 0; at < order.length; at++) {
            int row = order[at];
            int step = at < backlog ? -1 : finder.at(launch(row));
            long time = end(row) - start(row);
            section(
                            switch (category(row)) {
                                case COMPUTE -> DeviceUse.Section.KERNELS;
                                case COMMUNICATION -> DeviceUse.Section.COMMUNICATION;
                                case COPY -> DeviceUse.Section.COPIES;
                            })
                    .add(isCall(row) ? calls.kind(call(row)).type() : kernels.name(row), step, time);
            section(DeviceUse.Section.OPERATORS).add(host.operatorOf(launchedBy(row)), step, time);
            if (step >= 0) {
                last[step] = first[step] == Long.MAX_VALUE ? end(row) : Math.max(last[step], end(row));
                first[step] = Math.min(first[step], start(row));
            }
        }
        for (int step = 0; step < steps.size(); step++) {
            if (first[step] != Long.MAX_VALUE) {
                Step before = spans.isEmpty() ? null : spans.get(spans.size() - 1);
                boolean follows = before != null
                        && steps.get(step).number() - steps.get(before.number()).number() == step - before.number();
                long from = before == null ? first[step] : follows ? before.end() : Math.max(before.end(), first[step]);
                spans.add(new Step(step, from, Math.max(from, last[step])));
            }
        }
    }

    /** Takes a part of a stretch that lies within one step, or outside all. */
    private interface Piece {
        void in(int step, long from, long to);
    }

    private void byStep(long from, long to, Piece piece) {
        for (long at = from; at < to; ) {
            int span = Order.floor(spans.size(), i -> spans.get(i).start(), at);
            boolean inside = span >= 0 && at < spans.get(span).end();
            long until = Math.min(
                    to,
                    inside
                            ? spans.get(span).end()
                            : span + 1 < spans.size() ? spans.get(span + 1).start() : to);
            piece.in(inside ? spans.get(span).number() : -1, at, until);
            at = until;
        }
    }

    private void add(DeviceUse.Section section, String name, long from, long to) {
        byStep(from, to, (step, start, end) -> section(section).add(name, step, end - start));
    }

    private void sweepDevice(int[] rows) {
        long now = rows.length == 0 ? 0 : start(rows[0]);
        long computing = now;
        long communicating = now;
        long copying = now;
        for (int at = 0; at <= rows.length; at++) {
            long busyUntil = Math.max(computing, Math.max(communicating, copying));
            long next = at < rows.length ? start(rows[at]) : busyUntil;
            while (now < Math.min(next, busyUntil)) {
                DeviceUse.State state = now < computing
                        ? (now < communicating ? DeviceUse.State.OVERLAPPED : DeviceUse.State.COMPUTE)
                        : now < communicating ? DeviceUse.State.EXPOSED : DeviceUse.State.MEMORY;
                long until = Math.min(
                        next,
                        switch (state) {
                            case OVERLAPPED -> Math.min(computing, communicating);
                            case COMPUTE -> computing;
                            case EXPOSED -> communicating;
                            default -> copying;
                        });
                add(DeviceUse.Section.STATES, state.name(), now, until);
                now = until;
            }
            if (at < rows.length) {
                int row = rows[at];
                if (now < next && windows.firstAfter(now - 1) == windows.firstAfter(next - 1)) {
                    deviceGap(now, row);
                }
                now = Math.max(now, next);
                switch (category(row)) {
                    case COMPUTE -> computing = Math.max(computing, end(row));
                    case COMMUNICATION -> communicating = Math.max(communicating, end(row));
                    case COPY -> copying = Math.max(copying, end(row));
                }
            }
        }
    }

    /** Returns when the launch of some work was over, within the gap before it. */
    private long launched(long from, int row) {
        OptionalInt call = launchedBy(row);
        long moment = call.isPresent() ? slices.end(call.getAsInt()) : launch(row) < start(row) ? launch(row) : from;
        return Math.max(from, Math.min(start(row), moment));
    }

    private DeviceUse.State afterLaunch(long launched, int row, boolean otherStreamEnded) {
        if (launch(row) == start(row) && launchedBy(row).isEmpty()) {
            return DeviceUse.State.UNKNOWN;
        }
        return start(row) - launched < SMALL_GAP
                ? DeviceUse.State.SMALL_GAP
                : otherStreamEnded
                        ? DeviceUse.State.OTHER_STREAM
                        : host.followsEventWait(launchedBy(row))
                                ? DeviceUse.State.AFTER_EVENT_WAIT
                                : DeviceUse.State.UNKNOWN;
    }

    private void deviceGap(long from, int row) {
        long launched = launched(from, row);
        // Without the synchronisation the host would have been ahead by as long as it waited, and no further.
        long ahead = Math.min(launched, from + host.waitEndingAt(from));
        hostGap(row, DeviceUse.State.AFTER_SYNC, from, ahead);
        hostGap(row, DeviceUse.State.HOST, ahead, launched);
        add(DeviceUse.Section.STATES, afterLaunch(launched, row, false).name(), launched, start(row));
    }

    private void hostGap(int row, DeviceUse.State cause, long from, long to) {
        byStep(
                from,
                to,
                (step, start, end) -> host.during(launchedBy(row), start, end, (slice, range, loading, time) -> {
                    section(DeviceUse.Section.STATES)
                            .add((loading ? DeviceUse.State.DATA_LOADING : cause).name(), step, time);
                    section(DeviceUse.Section.GAP_SLICES).add(slice, step, time);
                    section(DeviceUse.Section.GAP_RANGES).add(range, step, time);
                }));
    }

    /** Other host time before the first kernel is left out, since it holds the profiler's own start. */
    private void sumFirstLoading() {
        int step = spans.get(0).number();
        host.during(launchedBy(order[0]), steps.get(step).start(), start(order[0]), (slice, range, loading, time) -> {
            if (loading) {
                section(DeviceUse.Section.FIRST_LOADING).add(range, step, time);
            }
        });
    }

    private void sweepStreams() {
        int[] byEnd = Order.by(kernels.size(), kernels::end);
        Map<Track, Stream> streams = new HashMap<>();
        for (int row = 0; row < kernels.size(); row++) {
            if (deviceOf(row) != device) {
                continue;
            }
            long start = kernels.start(row);
            Stream stream = streams.computeIfAbsent(kernels.track(row), track -> new Stream(track, start));
            if (stream.free < start && windows.firstAfter(stream.free - 1) == windows.firstAfter(start - 1)) {
                long launched = launched(stream.free, row);
                add(DeviceUse.Section.STREAMS, stream.nameOf(DeviceUse.State.HOST), stream.free, launched);
                boolean freed = start - launched >= SMALL_GAP && anotherStreamEnded(byEnd, row);
                add(DeviceUse.Section.STREAMS, stream.nameOf(afterLaunch(launched, row, freed)), launched, start);
            }
            stream.free = Math.max(stream.free, kernels.end(row));
        }
    }

    private boolean anotherStreamEnded(int[] byEnd, int row) {
        for (int at = Order.floor(byEnd.length, i -> kernels.end(byEnd[i]), kernels.start(row));
                at >= 0 && kernels.end(byEnd[at]) >= kernels.start(row) - SMALL_GAP;
                at--) {
            if (!kernels.track(byEnd[at]).equals(kernels.track(row))) {
                return true;
            }
        }
        return false;
    }

    private static final class Stream {
        private final Map<DeviceUse.State, String> names = new EnumMap<>(DeviceUse.State.class);
        long free;

        Stream(Track track, long free) {
            this.free = free;
            long id = track instanceof Track.DeviceStream stream ? stream.id() : 0;
            Arrays.stream(DeviceUse.State.values()).forEach(state -> names.put(state, id + " " + state.name()));
        }

        String nameOf(DeviceUse.State state) {
            return requireNonNull(names.get(state));
        }
    }
}
