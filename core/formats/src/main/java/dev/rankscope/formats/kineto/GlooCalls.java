package dev.rankscope.formats.kineto;

import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.formats.chrome.TraceEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Turns {@code gloo:} slices into calls. They name no group, but each group has two worker threads of its own. */
final class GlooCalls {
    private record Slice(CallKind kind, long thread, long start, long end) {}

    private record Arrival(long start, int peer) {}

    private final NavigableMap<Long, List<Slice>> byWorker = new TreeMap<>();
    private final List<Slice> pointToPoint = new ArrayList<>();
    private final List<Arrival> arrivals = new ArrayList<>();

    static boolean isPointToPoint(String name) {
        return name.startsWith("gloo:send") || name.startsWith("gloo:recv");
    }

    void slice(TraceEvent event, CallKind kind) {
        List<Slice> target = isPointToPoint(event.name)
                ? pointToPoint
                : byWorker.computeIfAbsent(event.thread, thread -> new ArrayList<>());
        target.add(new Slice(kind, event.thread, event.start, event.end()));
    }

    /** Notes the peer of a {@code c10d::send} or {@code c10d::recv_}, which is there when shapes were recorded. */
    void arrival(TraceEvent event) {
        if (event.name.equals("c10d::send") || event.name.equals("c10d::recv_")) {
            List<Tree> inputs = event.argument("Concrete Inputs").items();
            arrivals.add(
                    new Arrival(event.start, inputs.size() > 2 ? inputs.get(2).integer(-1) : -1));
        }
    }

    void record(RankRecorder recorder, KinetoGroups groups) {
        String group = groups.only().orElse("");
        List<Slice> alone = List.of();
        long lane = 0;
        for (Map.Entry<Long, List<Slice>> worker : byWorker.entrySet()) {
            boolean second = shareAQueue(alone, worker.getValue());
            lane = second ? lane : worker.getKey();
            alone = second ? List.of() : worker.getValue();
            for (Slice slice : worker.getValue()) {
                recorder.call(slice.kind.inGroup(group).on(new Track.HostThread(lane)), slice.start(), slice.end());
            }
        }
        arrivals.sort(Comparator.comparingLong(Arrival::start));
        for (Slice slice : pointToPoint) {
            int arrival = Order.floor(arrivals.size(), i -> arrivals.get(i).start(), slice.start());
            // The peer counts within its group, so it is a global rank only in a job with one group.
            int peer =
                    arrival < 0 || group.isEmpty() ? -1 : arrivals.get(arrival).peer();
            recorder.call(
                    slice.kind
                            .inGroup(group)
                            .on(new Track.HostThread(slice.thread))
                            .withPeer(peer),
                    slice.start(),
                    slice.end());
        }
    }

    /** A group's workers start one after the other and take turns, so they have neighbouring ids and like loads. */
    private static boolean shareAQueue(List<Slice> first, List<Slice> second) {
        int fewer = Math.min(first.size(), second.size());
        return fewer > 0 && Math.max(first.size(), second.size()) <= 2 * fewer + 1;
    }
}
