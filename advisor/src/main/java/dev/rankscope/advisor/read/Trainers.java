package dev.rankscope.advisor.read;

import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the processes that train, below one that was named. A wrong guess would slow the job, so it says where it is unsure. */
final class Trainers {
    final Set<Integer> found = new LinkedHashSet<>();
    Optional<String> doubt = Optional.empty();

    private final ProcessTree tree;

    Trainers(ProcessTree tree) {
        this.tree = tree;
    }

    /** {@code vouched} says that the caller takes the process for a trainer, which settles what the evidence leaves open. */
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
        List<Integer> showing =
                family.stream().filter(other -> tree.sign(other) == most).toList();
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
                && !vouched
                && outermost.stream()
                        .anyMatch(process -> tree.children(process).stream().noneMatch(tree::isDataWorker));
        if (outermost.isEmpty()) {
            doubt = Optional.of("process " + pid + " has started nothing that could be a trainer");
        } else if (nested && most != ProcessTree.Sign.DEVICE_FILE) {
            doubt = Optional.of(
                    "nothing shows whether the children of process " + outermost.get(0) + " are ranks or data workers");
        } else if (most == ProcessTree.Sign.NONE && outermost.size() > 1) {
            doubt = Optional.of("nothing shows which of the processes " + Text.some(outermost) + " train");
        } else {
            found.addAll(outermost);
        }
    }
}
