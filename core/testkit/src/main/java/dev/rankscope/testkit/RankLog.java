package dev.rankscope.testkit;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.rankscope.core.internal.Order;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** What one simulated rank did, in true time. */
final class RankLog {
    /** Takes the events of a capture, on the rank's own clock. {@code number} is a step or a sequence number, and {@code launch} is a time, {@link #JUST_IN_TIME} or {@link #NOT_CAPTURED}. */
    interface Visitor<E extends Exception> {
        void event(Activity activity, long start, long end, int number, long launch) throws E;
    }

    /** The launch of device work that the host issued just before it started. */
    static final long JUST_IN_TIME = -1;

    /** The launch of device work that was issued before the capture began. */
    static final long NOT_CAPTURED = -2;

    private static final long EPOCH = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli() * 1_000_000;

    final int rank;
    final List<SimulatedGroup> groups = new ArrayList<>();
    final List<Simulation.Pass> passes = new ArrayList<>();
    final List<Simulation.Pass> devicePasses = new ArrayList<>();
    final long clock;

    /** When the profiler started. */
    long captureStart;

    private final Settings settings;
    private final List<Activity> activities = new ArrayList<>();
    private final LongArrayList starts = new LongArrayList();
    private final LongArrayList ends = new LongArrayList();
    private final LongArrayList launches = new LongArrayList();
    private final IntArrayList numbers = new IntArrayList();

    RankLog(Settings settings, int rank) {
        this.settings = settings;
        this.rank = rank;
        clock = EPOCH
                + new SplittableRandom(~settings.seed + rank / settings.ranksPerHost)
                        .nextLong(-settings.clockSpread, settings.clockSpread + 1);
    }

    void add(Activity activity, long start, long end, int number) {
        add(activity, start, end, number, JUST_IN_TIME);
    }

    void add(Activity activity, long start, long end, int number, long launch) {
        if (settings.ahead.isPresent()) {
            launches.add(launch);
        }
        activities.add(activity);
        starts.add(start);
        ends.add(end);
        numbers.add(number);
    }

    /** Visits what the profiler caught, by start time. Step marks come even where their events were missed. */
    <E extends Exception> void capture(Visitor<E> visitor) throws E {
        int[] order = Order.by(activities.size(), starts::get);
        int[] calls = Arrays.stream(order)
                .filter(i -> activities.get(i).sort() == Activity.Sort.CALL && starts.get(i) >= captureStart)
                .toArray();
        int late = Math.min(calls.length, settings.lateCalls.getOrDefault(rank, 0));
        int early = Math.min(calls.length, settings.earlyCalls.getOrDefault(rank, 0));
        long from = late == 0 ? captureStart : ends.get(calls[late - 1]);
        long to = early == 0 ? Long.MAX_VALUE : starts.get(calls[calls.length - early]);
        Map<String, int[]> counters = new HashMap<>();
        for (int i : order) {
            Activity activity = activities.get(i);
            boolean caught = activity.sort() == Activity.Sort.STEP
                    ? ends.get(i) > from && starts.get(i) < to
                    : starts.get(i) >= from && ends.get(i) <= to;
            int number = numbers.get(i);
            if (activity.sort() == Activity.Sort.CALL && (caught || !settings.restartsSequences)) {
                number = counters.computeIfAbsent(activity.groupName(), group -> new int[1])[0]++;
            }
            if (caught) {
                long launch = launches.isEmpty() ? JUST_IN_TIME : launches.get(i);
                visitor.event(
                        activity,
                        clock + starts.get(i),
                        clock + ends.get(i),
                        number,
                        launch < 0 ? launch : launch < captureStart ? NOT_CAPTURED : clock + launch);
            }
        }
    }

    /** Returns when a file says that device work was launched. */
    static long launchTime(long launch, long start) {
        return launch == JUST_IN_TIME ? start : launch;
    }
}
