package dev.rankscope.microbatch;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.job.AlignedJob;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/**
 * Cuts each rank's timeline into tasks and micro-batches. Immutable: each option returns a new query.
 *
 * <pre>{@code
 * MicroBatches.in(profile).task("evaluate", "Evaluation").segment()
 * }</pre>
 *
 * <p>The tasks of verl and MindSpeed-RL are built in. Passes are found in the host's slices, and timed by the kernels that they launched.
 */
public final class MicroBatches {
    private final Profile profile;
    private final Optional<Backend> backend;
    private final TaskSet added;
    private final ImmutableList<TaskSet> configurations;

    private MicroBatches(
            Profile profile, Optional<Backend> backend, TaskSet added, ImmutableList<TaskSet> configurations) {
        this.profile = profile;
        this.backend = backend;
        this.added = added;
        this.configurations = configurations;
    }

    /** Starts a query on a profile. */
    public static MicroBatches in(Profile profile) {
        return new MicroBatches(
                profile,
                Optional.empty(),
                new TaskSet(ImmutableMap.of(), ImmutableMap.of(), Optional.empty()),
                ImmutableList.of());
    }

    /** Names the backend, which is otherwise detected for each rank. */
    public MicroBatches backend(Backend named) {
        return new MicroBatches(profile, Optional.of(named), added, configurations);
    }

    /** Makes each range of this name a task. A role whose name contains {@code Rollout} is checked for a long tail. */
    public MicroBatches task(String name, String role) {
        checkArgument(!name.isEmpty() && !role.isEmpty(), "A task needs a name and a role");
        return new MicroBatches(
                profile,
                backend,
                added.and(new TaskSet(ImmutableMap.of(name, role), ImmutableMap.of(), Optional.empty())),
                configurations);
    }

    /**
     * Adds the tasks and marks of MindStudio Insight's {@code RLMstxConfig.json}. Of its configurations, the first whose
     * tasks all occur is used, or else the first that has any.
     *
     * @throws InputException if the file is unreadable or names no task
     */
    public MicroBatches tasksFrom(Path file) {
        return new MicroBatches(
                profile,
                backend,
                added,
                ImmutableList.<TaskSet>builder()
                        .addAll(configurations)
                        .addAll(TaskSet.read(file))
                        .build());
    }

    /** Adds the tasks and marks of a file, as {@link #tasksFrom(Path)} does. */
    public MicroBatches tasksFrom(String file) {
        return tasksFrom(Path.of(file));
    }

    /** Returns what {@link #segment} reads, so that one pass over the files can serve several analyses. */
    public Needs needs() {
        boolean operators = backend.map(named -> named == Backend.PIPELINE || named == Backend.AUTOGRAD)
                .orElse(true);
        return configurations.stream()
                .reduce(TaskSet.BUILT_IN.and(added), TaskSet::and)
                .needs()
                .and(Needs.slices(Mark.PREFIXES))
                .and(Needs.of(Needs.Part.CALLS, Needs.Part.COMPUTE, Needs.Part.LAUNCHES))
                .and(operators ? Needs.of(Needs.Part.OPERATORS) : Needs.of());
    }

    /** Finds the tasks and passes. Inconclusive where no backend fits. Takes linear time. */
    public Segmentation segment() {
        return AnalysisContext.run(profile, this::segment);
    }

    private Segmentation segment(AnalysisContext context) {
        context.load(needs());
        AlignedJob job = AlignedJob.of(context);
        Set<String> names = job.ranks().stream()
                .flatMap(rank -> rank.slices().names().stream())
                .collect(toImmutableSet());
        TaskSet known = configurations.stream()
                .filter(set ->
                        !set.roles().isEmpty() && names.containsAll(set.roles().keySet()))
                .findFirst()
                .or(() -> configurations.stream()
                        .filter(set -> !Collections.disjoint(names, set.roles().keySet()))
                        .findFirst())
                .map(TaskSet.BUILT_IN::and)
                .orElse(TaskSet.BUILT_IN)
                .and(added);
        return Segmentation.of(
                job,
                configurations.stream().flatMap(set -> set.file().stream()).toList(),
                context.workers().map(job.size(), rank -> new RankCutter(job, rank, known, backend)));
    }

    @Override
    public String toString() {
        return "Micro-batches of " + profile
                + backend.map(named -> ", for backend " + named).orElse("") + ". Call segment().";
    }
}
