package dev.rankscope.microbatch;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.rankscope.core.InputException;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.internal.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/**
 * The tasks of one framework.
 *
 * @param roles each task's role
 * @param marks further names that act as Megatron's marks
 * @param file the configuration that it was read from
 */
record TaskSet(ImmutableMap<String, String> roles, ImmutableMap<String, Mark> marks, Optional<Path> file) {
    /** verl's tasks, then MindSpeed-RL's. */
    static final TaskSet BUILT_IN = new TaskSet(
            ImmutableMap.<String, String>builder()
                    .put("generate_sequences", TaskSet.ROLLOUT)
                    .put("compute_log_prob", "Actor")
                    .put("actor_compute_log_prob", "Actor")
                    .put("compute_ref_log_prob", "Reference")
                    .put("ref_compute_log_prob", "Reference")
                    .put("update_actor", "Actor")
                    .put("actor_update", "Actor")
                    .put("compute_values", "Critic")
                    .put("update_critic", "Critic")
                    .put("compute_rm_score", "Reward")
                    // Whose model this updates, the range does not say.
                    .put("train_batch", "Training")
                    .put("ActorHybridWorkerBase.generate_sequences", TaskSet.ROLLOUT)
                    .put("IntegratedWorker.compute_ref_log_prob", "Reference")
                    .put("ActorRolloutHybrid.update_actor", "Actor")
                    .put("Reward.compute_rm_score", "Reward")
                    .buildOrThrow(),
            ImmutableMap.of(),
            Optional.empty());

    static final String ROLLOUT = "ActorRollout";

    private static final int MAX_BYTES = 1 << 20;

    /** Reads the configurations of an {@code RLMstxConfig.json}. */
    static ImmutableList<TaskSet> read(Path file) {
        Tree document;
        try (InputStream in = Files.newInputStream(file)) {
            // Devices and pipes have no size, so the limit is on what is read.
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new InputException(
                        file + " is past the limit of 1 MB, which no RLMstxConfig.json is. Check the path.");
            }
            document = new Tree(JSON.std.anyFrom(content));
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        } catch (JacksonException e) {
            throw new InputException(
                    file + " is not valid JSON: " + e.getOriginalMessage() + ". Mend it and try again.", e);
        }
        ImmutableList<TaskSet> sets = document.get("config").items().stream()
                .map(config -> of(file, config))
                .collect(toImmutableList());
        if (sets.stream().allMatch(set -> set.roles.isEmpty())) {
            throw new InputException(
                    file
                            + " names no task. It needs {\"config\": [{\"tasks\": [{\"roleName\": ..., \"taskName\": ...}]}]}.");
        }
        return sets;
    }

    private static TaskSet of(Path file, Tree config) {
        Map<String, String> roles = new LinkedHashMap<>();
        Map<String, Mark> marks = new LinkedHashMap<>();
        for (Tree task : config.get("tasks").items()) {
            roles.put(task.get("taskName").text(), task.get("roleName").text());
            for (Tree mark : task.get("microBatches").items()) {
                String type = Ascii.toUpperCase(mark.get("type").text().strip());
                if (!type.equals("FP") && !type.equals("BP")) {
                    throw new InputException(file + " gives the mark "
                            + mark.get("name").text() + " the type '" + type + "'. Use FP or BP.");
                }
                marks.put(mark.get("name").text(), type.equals("FP") ? Mark.BLOCK : Mark.LAYER);
            }
        }
        if (roles.containsKey("") || marks.containsKey("")) {
            throw new InputException(file + " has a task without a taskName, or a mark without a name. Add it.");
        }
        return new TaskSet(ImmutableMap.copyOf(roles), ImmutableMap.copyOf(marks), Optional.of(file));
    }

    /** Returns both sets; the other wins where they differ. */
    TaskSet and(TaskSet other) {
        return new TaskSet(
                ImmutableMap.<String, String>builder()
                        .putAll(roles)
                        .putAll(other.roles)
                        .buildKeepingLast(),
                ImmutableMap.<String, Mark>builder()
                        .putAll(marks)
                        .putAll(other.marks)
                        .buildKeepingLast(),
                Optional.empty());
    }

    Needs needs() {
        return Needs.slices(Sets.union(roles.keySet(), marks.keySet()));
    }

    Mark markOf(String name) {
        Mark usual = Mark.of(name);
        return usual == Mark.OTHER ? marks.getOrDefault(name, usual) : usual;
    }
}
