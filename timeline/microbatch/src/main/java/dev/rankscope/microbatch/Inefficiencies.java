package dev.rankscope.microbatch;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.math.PairedStatsAccumulator;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Summary;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds heavy stages, uneven micro-batches and rollouts with a long tail. Their costs are estimates by formula. */
final class Inefficiencies {
    /** A loss below this share of a task's time is not worth a finding. */
    private static final double COSTLY = 0.03;

    /** A rollout has a tail if the median rank ends before this share of the longest. */
    private static final double TAIL = 0.8;

    /** Forwards are uneven if their upper quartile is this many times the lower. Noise gives about 1.05. */
    private static final double UNEVEN = 1.2;

    /** Correlation of the lengths of a micro-batch's forward and backward from which both follow its size. Noise gives about 0. */
    private static final double SAME_CAUSE = 0.6;

    private final AlignedJob job;
    private final Pipelines pipelines;

    /** For each task name, its runs; a run holds the task on every rank. */
    private final Map<String, Map<Occurrence, List<Task>>> runs = new LinkedHashMap<>();

    private final long steps;

    Inefficiencies(AlignedJob job, List<Task> tasks, Pipelines pipelines) {
        this.job = job;
        this.pipelines = pipelines;
        Occurrence.forEach(
                tasks,
                (task, occurrence) -> runs.computeIfAbsent(task.name(), name -> new LinkedHashMap<>())
                        .computeIfAbsent(occurrence, key -> new ArrayList<>())
                        .add(task));
        long marked = tasks.stream()
                .flatMapToInt(task -> task.step().stream())
                .distinct()
                .count();
        steps = marked > 0
                ? marked
                : runs.values().stream().mapToInt(Map::size).min().orElse(1);
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(heavyStage().stream().toList());
        runs.forEach((name, byRun) -> {
            longTail(name, byRun.values()).ifPresent(findings::add);
            Optional<Finding> uneven = uneven(name, byRun.values());
            uneven.ifPresent(findings::add);
            SlowPasses.among(job, name, byRun.values(), steps)
                    .filter(found -> uneven.filter(said -> said.kind().equals(found.kind()))
                            .isEmpty())
                    .ifPresent(findings::add);
        });
        findings.sort(
                Comparator.comparing((Finding finding) -> finding.savedPerStep().orElse(Duration.ZERO))
                        .reversed());
        return findings;
    }

    /** Once a pipeline is full, each further micro-batch takes as long as its slowest stage. */
    private Optional<Finding> heavyStage() {
        if (pipelines.stages.size() < 2) {
            return Optional.empty();
        }
        double usual = Quantile.lowerMedian(pipelines.stages.stream()
                .mapToLong(stage -> (long) stage.normalWork())
                .toArray());
        double mean = pipelines.stages.stream()
                .mapToDouble(Pipelines.Stage::normalWork)
                .average()
                .orElse(0);
        Pipelines.Stage heavy =
                Collections.max(pipelines.stages, Comparator.comparingDouble(Pipelines.Stage::normalWork));
        if (heavy.normalWork() <= (1 + Topology.HEAVY_STAGE) * usual || usual <= 0) {
            return Optional.empty();
        }
        double count = pipelines.runs.stream()
                .mapToInt(Pipelines.Run::microBatches)
                .average()
                .orElse(1);
        double runsPerStep = (double) pipelines.runs.stream()
                        .filter(run -> run.byStage().containsKey(heavy.index()))
                        .count()
                / heavy.ranks().size()
                / steps;
        return Optional.of(Finding.of(
                        FindingKind.STAGE_IMBALANCE,
                        heavy.ranks(),
                        "Pipeline stage " + heavy.index() + " (" + Text.numbered("rank", heavy.ranks()) + ") works "
                                + Text.percent(heavy.normalWork() / usual - 1) + " longer than a usual stage.",
                        "Move layers from it to lighter stages.")
                .withEvidence("Work by stage: "
                        + pipelines.stages.stream()
                                .limit(16)
                                .map(stage -> Text.duration((long) stage.normalWork()))
                                .collect(Collectors.joining(", "))
                        + ".")
                .withSaving(Duration.ofNanos(
                        (long) (runsPerStep * (heavy.normalWork() - mean) * Math.max(0, count - 1) / count))));
    }

    private Optional<Finding> longTail(String name, Collection<List<Task>> all) {
        double idle = 0;
        double total = 0;
        Set<Integer> last = new TreeSet<>();
        for (List<Task> run : all) {
            Summary lengths = Summary.of(run.stream().mapToLong(Task::nanos).toArray());
            total += (double) lengths.max();
            if (run.get(0).role().orElse("").contains("Rollout")
                    && Quantile.lowerMedian(run.stream().mapToLong(Task::nanos).toArray()) < TAIL * lengths.max()) {
                idle += lengths.max() - lengths.mean();
                run.stream()
                        .filter(task -> task.nanos() > (lengths.median() + lengths.max()) / 2)
                        .forEach(task -> last.add(task.rank()));
            }
        }
        if (idle <= COSTLY * total) {
            return Optional.empty();
        }
        return Optional.of(Finding.of(
                        FindingKind.ROLLOUT_TAIL,
                        last,
                        "Most ranks idle at the end of " + name + ", waiting for " + Text.numbered("rank", last) + ".",
                        "Cap response length, spread long prompts over the ranks, or use partial or asynchronous rollout.")
                .withEvidence("The mean rank is idle for " + Text.percent(idle / total) + " of the task.")
                .withSaving(Duration.ofNanos((long) (idle / steps))));
    }

    /** Uneven micro-batches make ranks wait for the fullest one, and in a pipeline each stage waits for the longest. */
    private Optional<Finding> uneven(String name, Collection<List<Task>> all) {
        List<Task> tasks = all.stream().flatMap(List::stream).toList();
        boolean sized = tasks.stream()
                .flatMap(task -> task.passes(Phase.FORWARD).stream())
                .allMatch(pass -> pass.size().isPresent());
        Map<Integer, LongArrayList> forwards = new TreeMap<>();
        all.forEach(run -> run.forEach(task -> task.passes(Phase.FORWARD)
                .forEach(pass -> forwards.computeIfAbsent(task.rank(), rank -> new LongArrayList())
                        .add(sized ? pass.size().orElse(0) : pass.work()))));
        Map<Integer, Summary> spreads = Maps.filterValues(
                ImmutableMap.copyOf(Maps.transformValues(forwards, lengths -> Summary.of(lengths.toArray()))),
                spread -> spread.count() >= 4 && spread.q3() > UNEVEN * spread.q1());
        if (2 * spreads.size() <= forwards.size() || !(sized || backwardsFollow(tasks))) {
            return Optional.empty();
        }
        double lost = 0;
        double total = 0;
        int stages =
                pipelines.runs.stream().mapToInt(Pipelines.Run::stages).max().orElse(1);
        for (List<Task> run : all) {
            Summary work = Summary.of(run.stream().mapToLong(Task::work).toArray());
            total += (double) run.stream().mapToLong(Task::nanos).max().orElse(0);
            lost += work.max()
                    - work.mean()
                    + (stages - 1)
                            * run.stream()
                                    .mapToDouble(Inefficiencies::longestOverMean)
                                    .average()
                                    .orElse(0);
        }
        if (lost <= COSTLY * total) {
            return Optional.empty();
        }
        Summary example = spreads.values().iterator().next();
        return Optional.of(Finding.of(
                        FindingKind.UNEVEN_MICRO_BATCHES,
                        spreads.keySet(),
                        "The micro-batches of " + name + " differ in "
                                + (sized ? "size" : "length, forward and backward alike")
                                + ", so ranks wait for each other.",
                        "Balance tokens across micro-batches and ranks, by packing sequences or with dynamic batch sizes.")
                .withEvidence("On rank " + spreads.keySet().iterator().next()
                        + (sized
                                ? " the largest has " + Text.number((double) example.max() / example.min())
                                        + " times the elements of the smallest."
                                : " a forward takes from " + Text.duration(example.min()) + " to "
                                        + Text.duration(example.max()) + ". Record shapes to check their sizes."))
                .withSaving(Duration.ofNanos((long) (lost / steps))));
    }

    private static double longestOverMean(Task task) {
        return Stream.of(Phase.values())
                .map(phase -> task.passes(phase).stream().mapToLong(Pass::work).summaryStatistics())
                .filter(lengths -> lengths.getCount() > 0)
                .mapToDouble(lengths -> lengths.getMax() - lengths.getAverage())
                .sum();
    }

    /** A larger micro-batch lengthens both of its passes, where noise and waiting lengthen one. */
    private static boolean backwardsFollow(List<Task> tasks) {
        Map<Integer, PairedStatsAccumulator> byRank = new HashMap<>();
        for (Task task : tasks) {
            List<Pass> forwards = task.passes(Phase.FORWARD);
            List<Pass> backwards = task.passes(Phase.BACKWARD);
            for (int i = 0; i < Math.min(forwards.size(), backwards.size()); i++) {
                byRank.computeIfAbsent(task.rank(), rank -> new PairedStatsAccumulator())
                        .add((double) forwards.get(i).work(), (double)
                                backwards.get(i).work());
            }
        }
        return 2
                        * byRank.values().stream()
                                .filter(pairs -> pairs.count() > 2
                                        && pairs.xStats().populationVariance()
                                                        * pairs.yStats().populationVariance()
                                                > 0
                                        && pairs.pearsonsCorrelationCoefficient() > SAME_CAUSE)
                                .count()
                > byRank.size();
    }
}
