package dev.rankscope.scheduling.view;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Unit;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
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
    static final String SINCE_START = "time since the first submission";

    private static final int MOST_JOBS = 2_500;
    private static final int MOST_BLOCKS = 12_000;
    private static final int MOST_ROWS = 16;
    private static final int BINS = 400;

    private ScheduleCharts() {}

    public static Chart sideBySide(List<Starts> schedules, String title, Unit unit, ToDoubleFunction<Metrics> metric) {
        return new Chart.Bars(
                new Chart.Labels(title, "Lower is better.", "policy", ""),
                unit,
                schedules.stream().map(Starts::name).collect(toImmutableList()),
                ImmutableList.of(new Chart.Series(
                        title,
                        ImmutableDoubleArray.copyOf(
                                schedules.stream().map(Starts::metrics).mapToDouble(metric)))));
    }

    public static Chart utilisation(List<Starts> schedules) {
        return overTime(schedules, "Utilisation", "share of the machine", Unit.SHARE, (schedule, bins) -> {
            for (int job = 0; job < schedule.start.length; job++) {
                bins.add(
                        schedule.start[job],
                        schedule.start[job] + schedule.work.run[job],
                        (double) schedule.work.size[job] / schedule.work.capacity);
            }
        });
    }

    public static Chart queueLength(List<Starts> schedules) {
        return overTime(schedules, "Queue length", "waiting jobs", Unit.NONE, (schedule, bins) -> {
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

    private static Chart overTime(
            List<Starts> schedules, String title, String what, Unit unit, BiConsumer<Starts, Bins> fill) {
        double width = (double) schedules.stream()
                        .mapToLong(schedule -> schedule.metrics().makespan())
                        .max()
                        .orElse(1)
                / BINS;
        return new Chart.Lines(
                new Chart.Labels(title, "Means over stretches of " + Text.seconds(width) + ".", SINCE_START, what),
                unit,
                ImmutableDoubleArray.copyOf(IntStream.range(0, BINS).mapToDouble(bin -> bin * width)),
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
                        user.isEmpty() ? "jobs" : "user " + user,
                        note(schedule, job, unit),
                        (double) schedule.start[job],
                        (double) Math.min(until, end),
                        gap.getKey() / perRow,
                        taken / perRow));
                needed -= taken;
            }
        }
        String caption = "Each block is a job, with its id, coloured by user."
                + (shown < begun.length
                        ? " Shown are " + shown + " large jobs of " + begun.length + "; the table of jobs has the rest."
                        : "");
        return new Chart.Blocks(
                new Chart.Labels("Gantt chart: " + schedule.name(), caption, SINCE_START, unit),
                Unit.SECONDS,
                IntStream.range(0, (int) Math.ceil(work.capacity / perRow))
                        .mapToObj(row -> (long) (row * perRow)
                                + (perRow > 1 ? "-" + (long) (Math.min(work.capacity, (row + 1) * perRow) - 1) : ""))
                        .collect(toImmutableList()),
                ImmutableList.copyOf(blocks));
    }

    static String note(Starts schedule, int job, String unit) {
        int size = schedule.work.size[job];
        return Text.count(size, unit.substring(0, unit.length() - 1)) + ", waited "
                + Text.seconds((double) (schedule.start[job] - schedule.work.submit[job]));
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
