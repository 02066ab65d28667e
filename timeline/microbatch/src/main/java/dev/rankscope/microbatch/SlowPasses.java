package dev.rankscope.microbatch;

import com.carrotsearch.hppc.DoubleArrayList;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the ranks whose passes take longer than those of their stage's other ranks. */
final class SlowPasses {
    /** Factor on the peers' passes. Ranks on a busy host differ by a tenth and more, and a diagnosis is the finer tool. */
    private static final double SLOW = 1.25;

    /** Factor on the peers' passes that a busy host does not reach by chance, so that two such runs are enough. */
    private static final double VERY_SLOW = 1.75;

    /** Share of a rank's work that the excess must reach. */
    private static final double COSTLY = 0.05;

    private SlowPasses() {}

    /** One rank's passes of one phase over its peers', in each run, and the nanoseconds that they took longer in all. */
    private static final class Excess {
        final DoubleArrayList factors = new DoubleArrayList();
        double nanos;
        double work;

        boolean isLarge() {
            return nanos > COSTLY * work
                    && (Quantile.of(factors.toArray(), 0.5) > SLOW
                            || Arrays.stream(factors.toArray())
                                            .filter(factor -> factor > VERY_SLOW)
                                            .count()
                                    > 1);
        }

        String factor() {
            return Text.number(Math.rint(10
                            * Quantile.of(
                                    Arrays.stream(factors.toArray())
                                            .filter(factor -> factor > SLOW)
                                            .toArray(),
                                    0.5))
                    / 10);
        }
    }

    private record Who(int rank, Phase phase) {}

    static Optional<Finding> among(AlignedJob job, String name, Collection<List<Task>> runs, long steps) {
        Map<Who, Excess> all = new LinkedHashMap<>();
        Map<Integer, Excess> loads = new TreeMap<>();
        for (List<Task> run : runs) {
            for (List<Task> peers : Multimaps.asMap(
                            Multimaps.index(run, task -> job.topology().stage(job.positionOf(task.rank()))))
                    .values()) {
                Arrays.stream(Phase.values()).forEach(phase -> compare(peers, phase, all));
                compareLoads(peers, loads);
            }
        }
        Map<Who, Excess> slow = Maps.filterValues(all, Excess::isLarge);
        return slow.entrySet().stream()
                .max(Comparator.comparingDouble(entry -> entry.getValue().nanos))
                .map(worst -> Finding.of(
                                FindingKind.SLOW_PASSES,
                                slow.keySet().stream().map(Who::rank).toList(),
                                where(name) + ", the " + worst.getKey().phase + " passes of rank "
                                        + worst.getKey().rank + " take "
                                        + worst.getValue().factor()
                                        + " times as long as its peers'.",
                                "Run a diagnosis, which says why and what it costs the job.")
                        .withEvidence("They take " + Text.duration(Math.round(worst.getValue().nanos / steps))
                                + " longer in each step, without waiting for other ranks."))
                .or(() -> overloaded(name, Maps.filterValues(loads, Excess::isLarge), steps));
    }

    private static void compareLoads(List<Task> peers, Map<Integer, Excess> loads) {
        long usual = Quantile.lowerMedian(peers.stream().mapToLong(Task::work).toArray());
        for (Task task : usual > 0 ? peers : List.<Task>of()) {
            Excess excess = loads.computeIfAbsent(task.rank(), rank -> new Excess());
            excess.factors.add((double) task.work() / usual);
            excess.nanos += (double) (task.work() - usual);
            excess.work += (double) task.work();
        }
    }

    /** A rank whose passes are not slow for their size, and which still works longer, has larger or more micro-batches. */
    private static Optional<Finding> overloaded(String name, Map<Integer, Excess> busy, long steps) {
        return busy.entrySet().stream()
                .max(Comparator.comparingDouble(entry -> entry.getValue().nanos))
                .map(worst -> Finding.of(
                                FindingKind.UNEVEN_MICRO_BATCHES,
                                busy.keySet(),
                                where(name) + ", rank " + worst.getKey()
                                        + " has larger or more micro-batches, and works "
                                        + worst.getValue().factor() + " times as long as its peers.",
                                "Balance tokens across ranks, by packing sequences or with dynamic batch sizes.")
                        .withSaving(Duration.ofNanos(Math.round(worst.getValue().nanos / steps))));
    }

    /** Where sizes are known, time is compared for each element, so that larger micro-batches are not slower ones. */
    private static void compare(List<Task> peers, Phase phase, Map<Who, Excess> all) {
        List<Task> working =
                peers.stream().filter(task -> !task.passes(phase).isEmpty()).toList();
        if (working.size() < 2) {
            return;
        }
        double[] time = working.stream()
                .mapToDouble(task -> task.passes(phase).stream()
                        .mapToLong(Pass::work)
                        .average()
                        .orElse(0))
                .toArray();
        double[] size = working.stream()
                .mapToDouble(task -> task.passes(Phase.FORWARD).stream()
                        .mapToLong(pass -> pass.size().orElse(1))
                        .average()
                        .orElse(1))
                .toArray();
        double usualTime = Math.max(1, (double)
                Quantile.lowerMedian(Arrays.stream(time).mapToLong(Math::round).toArray()));
        double usualSize = (double)
                Quantile.lowerMedian(Arrays.stream(size).mapToLong(Math::round).toArray());
        for (int i = 0; i < time.length; i++) {
            Task task = working.get(i);
            double expected = usualTime * Math.max(1, size[i] / usualSize);
            Excess excess = all.computeIfAbsent(new Who(task.rank(), phase), who -> new Excess());
            excess.factors.add(time[i] / expected);
            excess.nanos += (time[i] - expected) * task.passes(phase).size();
            excess.work += (double) task.work();
        }
    }

    private static String where(String task) {
        return task.equals("step") ? "In the training step" : "In " + task;
    }
}
