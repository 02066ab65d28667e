package dev.rankscope.microbatch;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.InputException;
import dev.rankscope.core.MergedTrace;
import dev.rankscope.core.Result;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.job.AlignedJob;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Every rank's tasks and passes, with what they show. */
public final class Segmentation extends Result {
    private static final ImmutableMap<String, String> TERMS = ImmutableMap.of(
            "bubble",
                    "The time in which a pipeline stage has no work, because it waits for the stages before or after it.",
            "micro-batch", "A part of a step's batch that goes through the model on its own.",
            "rollout", "The phase of reinforcement learning in which the model generates its samples.");

    private final ImmutableList<Task> tasks;
    private final ImmutableSet<Backend> backends;
    private final ImmutableSortedMap<Integer, Double> bubbles;
    private final TaskTimeline timeline;

    private Segmentation(
            Builder content,
            ImmutableList<Task> tasks,
            ImmutableSet<Backend> backends,
            Pipelines pipelines,
            TaskTimeline timeline) {
        super(content);
        this.tasks = tasks;
        this.backends = backends;
        this.timeline = timeline;
        bubbles = pipelines.stages.stream()
                .collect(ImmutableSortedMap.toImmutableSortedMap(
                        Comparator.naturalOrder(), Pipelines.Stage::index, Pipelines.Stage::bubble));
    }

    /** Returns the tasks by rank, then by time. */
    public ImmutableList<Task> tasks() {
        return tasks;
    }

    /** Returns one rank's passes, by time. */
    public ImmutableList<Pass> passes(int rank) {
        return tasks.stream()
                .filter(task -> task.rank() == rank)
                .flatMap(task -> task.passes().stream())
                .collect(toImmutableList());
    }

    /** Returns the backends that were named or detected; ranks with different duties may differ. */
    public ImmutableSet<Backend> backends() {
        return backends;
    }

    /** Returns, for each pipeline stage, the share of the time from the first forward to the last backward in which it has no work. */
    public ImmutableSortedMap<Integer, Double> bubbles() {
        return bubbles;
    }

    /** Returns a merged trace with the tasks and passes of some ranks as further tracks. */
    public MergedTrace addTo(MergedTrace trace, Collection<Integer> ranks) {
        return timeline.addTo(trace, ranks);
    }

    /** Streams the timeline as a Chrome trace. The writer stays open. */
    public void writeChromeTrace(Writer out) throws IOException {
        timeline.write(out);
    }

    /**
     * Writes the timeline as a Chrome trace, which Perfetto opens, and returns its path. An existing file is replaced.
     *
     * @throws InputException if the file is one of the {@link #inputs}
     */
    @CanIgnoreReturnValue
    public Path writeChromeTrace(Path file) {
        return AtomicFile.write(file, inputs(), this::writeChromeTrace);
    }

    /** Writes the timeline as a Chrome trace, which Perfetto opens, and returns its path. */
    @CanIgnoreReturnValue
    public Path writeChromeTrace(String file) {
        return writeChromeTrace(Path.of(file));
    }

    static Segmentation of(AlignedJob job, List<Path> configurations, List<RankCutter> cut) {
        ImmutableList<Task> tasks =
                cut.stream().flatMap(rank -> rank.tasks.stream()).collect(toImmutableList());
        ImmutableSet<Backend> backends =
                cut.stream().flatMap(rank -> rank.backend.stream()).collect(toImmutableSet());
        Pipelines pipelines = new Pipelines(job, tasks);
        List<Finding> findings = new Inefficiencies(job, tasks, pipelines).findings();
        List<Integer> incomplete = IntStream.range(0, cut.size())
                .filter(i -> cut.get(i).incomplete)
                .mapToObj(i -> job.rank(i).rank())
                .toList();
        List<Integer> blank = IntStream.range(0, cut.size())
                .filter(i -> cut.get(i).tasks.stream()
                        .allMatch(task -> task.passes().isEmpty() && task.role().isEmpty()))
                .mapToObj(i -> job.rank(i).rank())
                .toList();
        ToLongFunction<Phase> count = phase ->
                tasks.stream().mapToLong(task -> task.passes(phase).size()).sum();
        long forwards = count.applyAsLong(Phase.FORWARD);
        long weights = count.applyAsLong(Phase.WEIGHT);
        boolean operators =
                job.ranks().stream().anyMatch(rank -> !rank.compute().host().isEmpty());

        String summary = forwards == 0
                ? "No micro-batch was found" + (backends.isEmpty() ? "" : " for backend " + Text.some(backends))
                        + (operators
                                ? ". The host's operators hold no backward pass and nothing that marks a forward, as in inference. Mark forwards with a range named TransformerBlock."
                                : ". Record CPU activity in PyTorch; on Ascend, record host operators or add TransformerBlock and TransformerLayer marks with mstx.")
                : "There are " + forwards + " forward" + (weights > 0 ? ", " : " and ")
                        + count.applyAsLong(Phase.BACKWARD)
                        + " backward" + (weights > 0 ? " and " + weights + " weight" : "") + " passes on "
                        + Text.count(cut.size() - blank.size(), "rank") + " (backend "
                        + Ascii.toLowerCase(Text.some(backends)) + ")."
                        + pipelines.stages.stream()
                                .max(Comparator.comparingDouble(Pipelines.Stage::bubble))
                                .map(stage -> " The bubble is up to " + Text.percent(stage.bubble())
                                        + ", against an ideal " + Text.percent(stage.ideal()) + ".")
                                .orElse("");
        Builder result = job.unmatchedResult(
                        (findings.isEmpty() ? "" : findings.get(0).summary() + " ") + summary)
                .findings(findings)
                .inputs(configurations)
                .verdict(
                        !findings.isEmpty()
                                ? Verdict.PROBLEMS
                                : forwards == 0 || !blank.isEmpty() ? Verdict.INCONCLUSIVE : Verdict.HEALTHY)
                .terms(TERMS)
                .section(
                        "Passes",
                        "Each micro-batch has a forward and a backward pass on every rank.",
                        FindingKind.SLOW_PASSES,
                        FindingKind.UNEVEN_MICRO_BATCHES,
                        FindingKind.STAGE_IMBALANCE,
                        FindingKind.ROLLOUT_TAIL)
                .table(TaskTables.passStats(tasks))
                .table(pipelines.table())
                .table(TaskTables.roleTime(
                        tasks,
                        cut.stream()
                                .mapToLong(rank -> Math.max(0, rank.outside))
                                .sum()))
                .table(TaskTables.taskTime(tasks))
                .table(TaskTables.microBatches(tasks));
        if (!incomplete.isEmpty()) {
            result.warnings(List.of("Left out parts of passes on " + Text.numbered("rank", incomplete)
                    + " whose beginning or end was not captured."));
        }
        if (forwards > 0 && !blank.isEmpty()) {
            result.warnings(List.of("No task or pass was found on " + Text.numbered("rank", blank) + "."));
        }
        TaskTimeline timeline = new TaskTimeline(job, tasks);
        if (!tasks.isEmpty()) {
            result.chart(timeline.chart());
        }
        return new Segmentation(result, tasks, backends, pipelines, timeline);
    }
}
