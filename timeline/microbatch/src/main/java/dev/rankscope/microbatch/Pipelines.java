package dev.rankscope.microbatch;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import dev.rankscope.core.Heading;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Quantile;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Topology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The stages of a job's pipelines, and how much of the time each has no work. */
final class Pipelines {
    /** One run of a task through one pipeline, with a task for each captured stage. */
    record Run(int stages, Map<Integer, Task> byStage) {
        /** The first stage works first and last, so its span needs no common clock. */
        long span() {
            return byStage.values().stream()
                    .mapToLong(task -> task.passes().reverse().get(0).span().end()
                            - task.passes().get(0).span().start())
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

    /** A stage's mean over all its runs, in nanoseconds. {@code normalWork} leaves out its slower ranks, which do not make it heavy. */
    record Stage(int index, Set<Integer> ranks, double work, double normalWork, double span, double ideal) {
        double bubble() {
            return 1 - work / span;
        }
    }

    final List<Run> runs;
    final List<Stage> stages;

    private record RunKey(int pipeline, Occurrence occurrence) {}

    Pipelines(AlignedJob job, List<Task> tasks) {
        Topology topology = job.topology();
        Map<RunKey, Run> found = new LinkedHashMap<>();
        Occurrence.forEach(tasks, (task, occurrence) -> {
            int position = job.positionOf(task.rank());
            if (topology.depth() > 1 && !task.passes().isEmpty()) {
                found.computeIfAbsent(
                                new RunKey(topology.pipeline(position), occurrence),
                                unseen -> new Run(topology.depth(), new TreeMap<>()))
                        .byStage
                        .put(topology.stage(position), task);
            }
        });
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
                Quantile.of(
                        tasks.stream()
                                .collect(Collectors.groupingBy(Task::rank, Collectors.averagingLong(Task::work)))
                                .values()
                                .stream()
                                .mapToLong(Math::round)
                                .toArray(),
                        0.25),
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
                .column(Heading.STAGE, Stage::index)
                .column(PassHeadings.RANKS, stage -> String.join(" ", Text.runs(stage.ranks)))
                .column(PassHeadings.WORK, stage -> Math.round(stage.work))
                .column(PassHeadings.SPAN, stage -> Math.round(stage.span))
                .column(PassHeadings.BUBBLE, Stage::bubble)
                .column(PassHeadings.IDEAL_BUBBLE, Stage::ideal)
                .build();
    }
}
