package dev.rankscope.microbatch;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Group;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The stages of a job's pipelines, and how much of the time each has no work. */
final class Pipelines {
    /** One run of a task through one pipeline, with a task for each captured stage. */
    record Run(int stages, Map<Integer, Task> byStage) {
        /** The first stage works first and last, so its span needs no common clock. */
        long span() {
            return byStage.values().stream()
                    .mapToLong(task -> task.passes().reverse().get(0).end()
                            - task.passes().get(0).start())
                    .max()
                    .orElse(0);
        }

        /** With interleaving this counts each chunk's pass, which is what the ideal bubble needs. */
        int microBatches() {
            return byStage.values().stream()
                    .mapToInt(task -> task.passes(Phase.FORWARD).size())
                    .max()
                    .orElse(0);
        }
    }

    /** A stage's mean over all its runs, in nanoseconds. */
    record Stage(int index, Set<Integer> ranks, double work, double span, double ideal) {
        double bubble() {
            return 1 - work / span;
        }
    }

    final List<Run> runs;
    final List<Stage> stages;

    Pipelines(List<RankData> ranks, List<Task> tasks) {
        Map<String, TreeSet<Integer>> callers = new HashMap<>();
        ranks.forEach(rank -> pipelineGroup(rank)
                .ifPresent(name ->
                        callers.computeIfAbsent(name, unseen -> new TreeSet<>()).add(rank.rank())));
        Map<Integer, List<Integer>> pipelineOf = new HashMap<>();
        for (RankData rank : ranks) {
            pipelineGroup(rank)
                    .ifPresent(name -> pipelineOf.put(
                            rank.rank(),
                            rank.groups().stream()
                                    .filter(group -> group.name().equals(name))
                                    .findFirst()
                                    .<List<Integer>>map(group -> group.ranks().asList())
                                    .orElseGet(() -> List.copyOf(requireNonNull(callers.get(name))))));
        }
        Map<List<Object>, Run> found = new LinkedHashMap<>();
        Multiset<List<Object>> seen = HashMultiset.create();
        for (Task task : tasks) {
            List<Integer> pipeline = pipelineOf.getOrDefault(task.rank(), List.of());
            int repeat = seen.add(List.of(task.rank(), task.name(), task.step()), 1);
            if (pipeline.size() > 1
                    && pipeline.contains(task.rank())
                    && !task.passes().isEmpty()) {
                found.computeIfAbsent(
                                List.of(pipeline.get(0), task.name(), task.step(), repeat),
                                unseen -> new Run(pipeline.size(), new TreeMap<>()))
                        .byStage
                        .put(pipeline.indexOf(task.rank()), task);
            }
        }
        runs = found.values().stream()
                .filter(run -> run.byStage.containsKey(0) && run.span() > 0)
                .toList();
        stages = runs.stream()
                .flatMap(run -> run.byStage.keySet().stream())
                .distinct()
                .sorted()
                .map(this::stage)
                .toList();
    }

    /** Returns the name of the group that is declared a pipeline, or else of the one in which the rank sends and receives. */
    private static Optional<String> pipelineGroup(RankData rank) {
        return rank.groups().stream()
                .filter(group -> group.role().matches("(?i)(mesh_)?pp|pipeline.*"))
                .map(Group::name)
                .findFirst()
                .or(() -> rank.calls().kinds().stream()
                        .filter(CallKind::pointToPoint)
                        .map(CallKind::group)
                        .findFirst());
    }

    private Stage stage(int index) {
        List<Run> with =
                runs.stream().filter(run -> run.byStage.containsKey(index)).toList();
        List<Task> tasks =
                with.stream().map(run -> requireNonNull(run.byStage.get(index))).toList();
        double span = with.stream().mapToLong(Run::span).average().orElse(0);
        return new Stage(
                index,
                tasks.stream().map(Task::rank).collect(toImmutableSet()),
                tasks.stream().mapToLong(Task::work).average().orElse(0),
                span,
                with.stream()
                                .mapToDouble(
                                        run -> run.span() * (run.stages - 1.0) / (run.microBatches() + run.stages - 1))
                                .average()
                                .orElse(0)
                        / span);
    }

    Table table() {
        return Table.of("pipeline_bubble", "The share of the pipeline's time in which each stage has no work", stages)
                .column("stage", Stage::index)
                .column("ranks", stage -> String.join(" ", Text.runs(stage.ranks)))
                .duration("workNs", stage -> Math.round(stage.work))
                .duration("spanNs", stage -> Math.round(stage.span))
                .column("bubble", Stage::bubble)
                .column("idealBubble", Stage::ideal)
                .build();
    }
}
