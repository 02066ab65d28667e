package dev.rankscope.scheduling.view;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.Chart;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.Metrics;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The pictures of a replay. Their size is bounded, whatever the log's. */
public final class ScheduleCharts {
    private static final int MOST_JOBS = 2_500;
    private static final int MOST_BLOCKS = 12_000;
    private static final int MOST_ROWS = 16;
    private static final int BINS = 400;
    private static final double HOUR = 3600;

    private ScheduleCharts() {}

    public static Chart sideBySide(
            List<Starts> schedules, String title, String unit, ToDoubleFunction<Metrics> metric) {
        return new Chart.Bars(
                new Chart.Labels(title, "Lower is better.", "policy", unit),
                schedules.stream().map(Starts::name).collect(toImmutableList()),
                ImmutableList.of(new Chart.Series(
                        unit,
                        ImmutableDoubleArray.copyOf(
                                schedules.stream().map(Starts::metrics).mapToDouble(metric)))));
    }

    public static Chart utilisation(List<Starts> schedules) {
        return overTime(schedules, "Utilisation", "% of the machine", (schedule, bins) -> {
            for (int job = 0; job < schedule.start.length; job++) {
                bins.add(
                        schedule.start[job],
                        schedule.start[job] + schedule.work.run[job],
                        100.0 * schedule.work.size[job] / schedule.work.capacity);
            }
        });
    }

    public static Chart queueLength(List<Starts> schedules) {
        return overTime(schedules, "Queue length", "waiting jobs", (schedule, bins) -> {
            for (int job = 0; job < schedule.start.length; job++) {
                bins.add(schedule.work.submit[job], schedule.start[job], 1);
            }
        });
    }

    /** The mean of a step function in each stretch of time. */
    private static final class Bins {
        final double width;
        final double[] changes = new double[BINS + 2];

        Bins(double width) {
            this.width = width;
        }

        void add(long from, long to, double amount) {
            if (from >= 0 && to >= 0) {
                step(from / width, amount);
                step(to / width, -amount);
            }
        }

        private void step(double position, double amount) {
            int bin = (int) Math.min(BINS, position);
            changes[bin] += amount * (bin + 1 - position);
            changes[bin + 1] += amount * (position - bin);
        }
    }

    private static Chart overTime(List<Starts> schedules, String title, String unit, BiConsumer<Starts, Bins> fill) {
        double width = (double) schedules.stream()
                        .mapToLong(schedule -> schedule.metrics().makespan())
                        .max()
                        .orElse(1)
                / BINS;
        return new Chart.Lines(
                new Chart.Labels(title, "Means over stretches of " + MetricText.time(width) + ".", "hours", unit),
                ImmutableDoubleArray.copyOf(IntStream.range(0, BINS).mapToDouble(bin -> bin * width / HOUR)),
                schedules.stream()
                        .map(schedule -> {
                            Bins bins = new Bins(width);
                            fill.accept(schedule, bins);
                            for (int bin = 1; bin < BINS; bin++) {
                                bins.changes[bin] += bins.changes[bin - 1];
                            }
                            return new Chart.Series(
                                    schedule.name(),
                                    ImmutableDoubleArray.copyOf(
                                            Arrays.stream(bins.changes, 0, BINS).map(value -> Math.max(0, value))));
                        })
                        .collect(toImmutableList()));
    }

    /** The replay has one pool of processors, so for the picture each job takes the lowest free ones. */
    public static Chart gantt(Starts schedule, long until, String unit) {
        Workload work = schedule.work;
        int[] begun = IntStream.range(0, work.count())
                .filter(job -> schedule.start[job] <= until)
                .toArray();
        long[] areas = Arrays.stream(begun)
                .mapToLong(job -> -LongMath.saturatedMultiply(work.run[job], work.size[job]))
                .toArray();
        long least = begun.length > MOST_JOBS ? -Order.select(areas, MOST_JOBS - 1) : 0;
        int[] drawn = Arrays.stream(begun)
                .filter(job -> LongMath.saturatedMultiply(work.run[job], work.size[job]) >= least)
                .limit(MOST_JOBS)
                .toArray();
        double perRow = Math.ceil((double) work.capacity / MOST_ROWS);
        NavigableMap<Integer, Integer> free = new TreeMap<>(Map.of(0, work.capacity));
        PriorityQueue<long[]> held = new PriorityQueue<>(Comparator.comparingLong(piece -> piece[0]));
        List<Chart.Block> blocks = new ArrayList<>();
        int shown = 0;
        for (int position : Order.by(drawn.length, i -> schedule.start[drawn[i]])) {
            int job = drawn[position];
            long end = schedule.start[job] + work.run[job];
            while (!held.isEmpty() && held.element()[0] <= schedule.start[job]) {
                long[] piece = held.remove();
                release(free, (int) piece[1], (int) piece[2]);
            }
            shown += blocks.size() < MOST_BLOCKS ? 1 : 0;
            for (int needed = blocks.size() < MOST_BLOCKS ? work.size[job] : 0; needed > 0; ) {
                Map.Entry<Integer, Integer> gap = requireNonNull(free.pollFirstEntry());
                int taken = Math.min(needed, gap.getValue() - gap.getKey());
                release(free, gap.getKey() + taken, gap.getValue());
                held.add(new long[] {end, gap.getKey(), gap.getKey() + (long) taken});
                String user = work.jobs.get(job).user().orElse("");
                blocks.add(new Chart.Block(
                        work.jobs.get(job).id(),
                        user.isEmpty() ? "jobs" : user,
                        schedule.start[job] / HOUR,
                        Math.min(until, end) / HOUR,
                        gap.getKey() / perRow,
                        taken / perRow));
                needed -= taken;
            }
        }
        String caption = "Each block is a job, with its id, coloured by user."
                + (shown < begun.length
                        ? " Shown are " + shown + " large jobs of " + begun.length
                                + "; cut the chart at an earlier moment to see all."
                        : "");
        return new Chart.Blocks(
                new Chart.Labels("Gantt chart: " + schedule.name(), caption, "hours", unit),
                IntStream.range(0, (int) Math.ceil(work.capacity / perRow))
                        .mapToObj(row -> Long.toString((long) (row * perRow)))
                        .collect(toImmutableList()),
                ImmutableList.copyOf(blocks));
    }

    private static void release(NavigableMap<Integer, Integer> free, int from, int to) {
        if (from < to) {
            Map.Entry<Integer, Integer> before = free.lowerEntry(from);
            free.put(
                    before != null && before.getValue() == from ? before.getKey() : from,
                    requireNonNullElse(free.remove(to), to));
        }
    }
}
