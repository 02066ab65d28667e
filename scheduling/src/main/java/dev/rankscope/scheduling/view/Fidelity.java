package dev.rankscope.scheduling.view;

import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.engine.ClusterState;
import dev.rankscope.scheduling.engine.Simulator;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Sets a replay beside what really happened. A replay that misses the record cannot say what a change would bring. */
public final class Fidelity {
    /** Factor between mean waits. Identical runs of a real Slurm differ by up to 1.3. */
    private static final double FAR = 1.5;

    /** Seconds. Schedulers look at their queue about once a minute, which a flat pool does not model. */
    private static final double NEGLIGIBLE = 60;

    /** Share of the replayed work from which leaving out the jobs that still ran frees a part of the machine that matters. */
    private static final double HELD_SHARE = 0.05;

    /** Share of the log's time. Jobs that overlap for a moment at their ends are no sign of a wrong capacity. */
    private static final double OVER_CAPACITY_SHARE = 0.01;

    private Fidelity() {}

    public static boolean isFar(double replayed, double recorded) {
        return Math.abs(replayed - recorded) > NEGLIGIBLE
                && Math.max(replayed, recorded) > FAR * Math.min(replayed, recorded);
    }

    /** Returns the real starts, if the log has those of most jobs. */
    public static Optional<Starts> recorded(Workload work, long[] starts, long jobs) {
        return 2
                                * Arrays.stream(starts)
                                        .filter(start -> start != ClusterState.NONE)
                                        .count()
                        > jobs
                ? Optional.of(Starts.recorded(work, starts))
                : Optional.empty();
    }

    /** Returns why a flat pool cannot be trusted on this log, if so. Plain policies are tried where none of those replayed is near. */
    public static Optional<String> doubt(
            Workload work, List<Job> unfinished, List<Starts> replayed, Optional<Starts> recorded) {
        List<Job> running = unfinished.stream()
                .filter(job -> job.recordedStart().isPresent())
                .toList();
        double held = running.stream()
                .mapToDouble(job -> (double) Math.max(0, job.runTime()) * Math.max(0, job.size()))
                .sum();
        if (held
                > HELD_SHARE
                        * IntStream.range(0, work.count())
                                .mapToDouble(job -> (double) work.run[job] * work.size[job])
                                .sum()) {
            return Optional.of(
                    "Cannot tell: " + Text.count(running.size(), "job")
                            + " still ran at the export and held a good part of the machine, which a flat pool hands out. Give Slurm's settings.");
        }
        if (recorded.isEmpty()) {
            return Optional.empty();
        }
        double real = recorded.get().metrics().meanWait();
        List<Starts> tried = new ArrayList<>(replayed);
        for (Policy plain : List.of(Policy.easy(), Policy.fcfs())) {
            if (tried.stream()
                    .allMatch(one ->
                            isFar(one.metrics().meanWait(), real) && !one.name().equals(plain.name()))) {
                tried.add(Simulator.run(work, plain));
            }
        }
        if (tried.stream().anyMatch(one -> !isFar(one.metrics().meanWait(), real))) {
            return Optional.empty();
        }
        Starts closest = Collections.min(
                tried,
                Comparator.comparingDouble(
                        one -> Math.abs(Math.log1p(one.metrics().meanWait()) - Math.log1p(real))));
        return Optional.of("Cannot tell what this machine would do: its jobs really waited " + Text.seconds(real)
                + " on average, and the closest policy on a flat pool, " + closest.name() + ", gives "
                + Text.seconds(closest.metrics().meanWait()) + ".");
    }

    /** Warns where the log has more in use than there is. Suspended jobs are left out, since they lend what they hold. */
    public static List<String> overCapacity(Starts recorded, String unit) {
        Workload work = recorded.work;
        int[] jobs = IntStream.range(0, work.count())
                .filter(job -> recorded.start[job] != ClusterState.NONE
                        && recorded.end(job) == recorded.start[job] + work.run[job])
                .toArray();
        IntToLongFunction time = event -> recorded.start[jobs[event / 2]] + event % 2 * work.run[jobs[event / 2]];
        long used = 0;
        long peak = 0;
        long over = 0;
        long last = 0;
        for (int event : Order.by(2 * jobs.length, time)) {
            long now = time.applyAsLong(event);
            if (now > last && used > work.capacity) {
                over += now - last;
                peak = Math.max(peak, used);
            }
            last = now;
            used += (1 - event % 2 * 2L) * work.size[jobs[event / 2]];
        }
        return over <= OVER_CAPACITY_SHARE * last
                ? List.of()
                : List.of("The log has up to " + peak + " " + unit + " in use, against a capacity of " + work.capacity
                        + (unit.equals("processors")
                                ? ". If that counts GPUs, read the log with JobLog.reader().gpus()."
                                : ". Check the capacity."));
    }
}
