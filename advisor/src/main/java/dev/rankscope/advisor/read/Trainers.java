package dev.rankscope.advisor.read;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds the processes that train, below one that was named. A wrong guess would slow the job, so it says where it is unsure. */
final class Trainers {
    /** The ranks of one job agree on these. */
    private static final ImmutableList<String> JOB_VARIABLES =
            ImmutableList.of("SLURM_JOB_ID", "SLURM_STEP_ID", "MASTER_PORT", "PMIX_NAMESPACE");

    final Set<Integer> found = new LinkedHashSet<>();
    Optional<String> doubt = Optional.empty();

    private final ProcessTree tree;

    Trainers(ProcessTree tree) {
        this.tree = tree;
    }

    /** {@code vouched} says that the caller takes the process for a trainer, whose forks are then data workers. */
    void below(int pid, boolean vouched) {
        if (tree.family(pid).stream()
                .anyMatch(other -> tree.localRank(other).isPresent()
                        && !tree.localRank(other).equals(tree.localRank(pid)))) {
            launcher(pid);
        } else {
            oneTask(
                    pid,
                    vouched
                            || tree.localRank(pid)
                                    .filter(variable -> !variable.getKey().equals("SLURM_LOCALID"))
                                    .isPresent());
        }
    }

    /** Adds the other ranks that a rank's launcher started, since a plan for one alone could take their cores. */
    void beside(int pid) {
        Optional<Map.Entry<String, Integer>> rank = tree.localRank(pid);
        if (rank.isEmpty()) {
            return;
        }
        Set<Integer> seen = new HashSet<>();
        int launcher = pid;
        while (tree.localRank(launcher).equals(rank) && seen.add(launcher)) {
            launcher = tree.parent(launcher);
        }
        for (int other : tree.children(launcher)) {
            if (tree.localRank(other)
                            .filter(its -> its.getKey().equals(rank.get().getKey()) && !its.equals(rank.get()))
                            .isPresent()
                    && JOB_VARIABLES.stream()
                            .allMatch(name -> Objects.equals(
                                    tree.environment(pid).get(name),
                                    tree.environment(other).get(name)))) {
                below(other, false);
            }
        }
    }

    /** A process that gives out local ranks is no rank, unless it trains too, as Lightning's first one does. */
    private void launcher(int pid) {
        if (tree.sign(pid) == ProcessTree.Sign.TRAINING_THREAD) {
            found.add(pid);
        }
        for (int child : tree.children(pid)) {
            if (tree.family(child).stream()
                    .anyMatch(other -> tree.localRank(other).isPresent()
                            && !tree.localRank(other).equals(tree.localRank(pid)))) {
                below(child, false);
            }
        }
    }

    /** The processes of one task share their variables. Those that show the most of training are its trainers. */
    private void oneTask(int pid, boolean vouched) {
        List<Integer> family = tree.family(pid).stream()
                .filter(other -> !tree.isStarter(other) && !tree.isDataWorker(other))
                .toList();
        ProcessTree.Sign most =
                family.stream().map(tree::sign).max(Comparator.naturalOrder()).orElse(ProcessTree.Sign.NONE);
        // A fork inherits no threads, so either kind shows that a process uses a device itself.
        ProcessTree.Sign enough = Comparators.min(most, ProcessTree.Sign.DEVICE_THREAD);
        List<Integer> showing = family.stream()
                .filter(other -> tree.sign(other).compareTo(enough) >= 0)
                .toList();
        Set<Integer> inner = new HashSet<>();
        List<Integer> outermost = new ArrayList<>();
        for (int process : showing) {
            if (!inner.contains(process)) {
                outermost.add(process);
                inner.addAll(tree.family(process));
            }
        }
        // Helpers such as compile workers look like anything, so children settle nothing where a data worker shows the
        // trainer.
        boolean nested = outermost.size() < showing.size()
                && !(vouched
                        && most == ProcessTree.Sign.NONE
                        && showing.stream().map(tree::command).distinct().count() == 1)
                && outermost.stream()
                        .anyMatch(process -> tree.children(process).stream().noneMatch(tree::isDataWorker));
        if (outermost.isEmpty()) {
            doubt = Optional.of("process " + pid + " has started nothing that could be a trainer");
        } else if (nested && most != ProcessTree.Sign.DEVICE_FILE) {
            doubt = Optional.of(
                    "nothing shows whether the children of process " + outermost.get(0) + " are ranks or data workers");
        } else if (outermost.size() > 1
                && (most == ProcessTree.Sign.NONE || outermost.stream().anyMatch(other -> tree.sign(other) != most))) {
            doubt = Optional.of("nothing shows which of the processes " + Text.some(outermost) + " train");
        } else {
            found.addAll(outermost);
        }
    }
}
