package dev.rankscope.advisor.read;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.graph.Traverser;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Role;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads a running job from {@code /proc}: its trainers, their data workers, and the Ascend driver's queue threads. */
public final class Processes {
    private final ProcessTree tree;
    private final HostFacts host;

    public Processes(Path root, HostFacts host) {
        tree = new ProcessTree(new KernelFiles(root));
        this.host = host;
    }

    /** Adds a process to those that were named, and reads the job anew from all of them. */
    public void read(int pid, boolean isTrainer) {
        if (tree.threads(pid).isEmpty()) {
            throw new InputException("There is no process " + pid + " in "
                    + tree.files.root().resolve("proc") + ". Check the id, and run in the job's own container.");
        }
        String process = tree.files.field("proc/" + pid + "/status", "Tgid");
        if (!process.isEmpty() && !process.equals(Integer.toString(pid))) {
            throw new InputException(pid + " is a thread of process " + process + ". Give the id of the process.");
        }
        host.named.put(pid, isTrainer);
        Trainers trainers = new Trainers(tree);
        host.named.forEach((named, told) -> {
            if (told) {
                trainers.found.add(named);
            } else {
                trainers.below(named, host.named.size() > 1);
                trainers.beside(named);
            }
        });
        host.threads.values().removeIf(thread -> host.starts.containsKey(thread.pid()));
        host.starts.clear();
        host.warnings.removeIf(
                warning -> warning.startsWith("No variable gives") || warning.startsWith("The environment of"));
        host.unsure = trainers.doubt;
        Map<Integer, Integer> ranks = localRanks(trainers.found);
        limits(
                trainers.doubt.isPresent()
                        ? host.named.keySet()
                        : ImmutableList.sortedCopyOf(Comparator.comparing(ranks::get), trainers.found));
        if (trainers.doubt.isEmpty()) {
            ranks.forEach((trainer, rank) -> add(trainer, rank, ranks.keySet()));
            // Kernel threads are children of process 2.
            tree.children(2).stream()
                    .map(thread -> thread(thread, thread, -1, -1))
                    .filter(thread -> thread.role() == Role.SQ_TASK)
                    .forEach(this::keep);
        }
    }

    /** Trainers that lack a local rank of their own get the free ones in the order of their start, as {@code mp.spawn} gives them. */
    private Map<Integer, Integer> localRanks(Set<Integer> trainers) {
        Map<Integer, Integer> ranks = new LinkedHashMap<>();
        trainers.forEach(trainer -> ranks.put(
                trainer, tree.localRank(trainer).map(Map.Entry::getValue).orElse(-1)));
        Multiset<Integer> taken = HashMultiset.create(ranks.values());
        List<Integer> unnumbered = ranks.entrySet().stream()
                .filter(rank -> trainers.size() > 1 && (rank.getValue() < 0 || taken.count(rank.getValue()) > 1))
                .map(Map.Entry::getKey)
                .toList();
        PrimitiveIterator.OfInt free = IntStream.iterate(0, rank -> rank + 1)
                .filter(rank -> taken.count(rank) != 1)
                .iterator();
        unnumbered.forEach(trainer -> ranks.put(trainer, free.nextInt()));
        if (!unnumbered.isEmpty()) {
            host.warnings.add("No variable gives the local ranks of processes " + Text.some(unnumbered)
                    + ", so they are numbered in that order.");
        }
        return ranks;
    }

    /** The masks are what is being judged, so only cgroups limit the plan. The job may use what any of its processes may. */
    private void limits(Collection<Integer> processes) {
        Function<String, Optional<CpuSet>> union = what -> processes.stream()
                .map(process -> tree.files.cpuset("proc/" + process, what))
                .reduce((one, other) -> one.flatMap(first -> other.map(first::or)))
                .orElse(Optional.empty());
        host.allowed = union.apply("cpus");
        host.allowedNodes = union.apply("mems");
        host.environment.clear();
        host.environment.putAll(
                Visibility.union(processes.stream().map(tree::environment).toList()));
        processes.stream()
                .filter(process -> tree.environment(process).isEmpty())
                .findFirst()
                .ifPresent(process -> host.warnings.add("The environment of process " + process
                        + " cannot be read, so every device is taken as visible. Run as its user."));
    }

    private void add(int trainer, int localRank, Set<Integer> trainers) {
        List<Device> visible =
                Visibility.of(host.allDevices(), host.withWholeGpus(tree.environment(trainer)), new ArrayList<>());
        int device = visible.size() == 1
                ? visible.get(0).index()
                : localRank >= 0 && localRank < visible.size()
                        ? visible.get(localRank).index()
                        : -1;
        for (int pid : Traverser.<Integer>forGraph(
                        parent -> Iterables.filter(tree.children(parent), child -> !trainers.contains(child)))
                .depthFirstPreOrder(trainer)) {
            for (int tid : tree.threads(pid)) {
                HostThread thread = thread(pid, tid, device, localRank);
                // Whatever a trainer forks loads its data; older PyTorch does not name those workers.
                keep(
                        pid == trainer || thread.role() == Role.DATA_LOADER
                                ? thread
                                : new HostThread(
                                        pid,
                                        tid,
                                        "pt_data_worker:" + thread.name(),
                                        device,
                                        localRank,
                                        thread.allowed()));
            }
        }
    }

    /** A thread without a mask has just ended. */
    private void keep(HostThread thread) {
        if (!thread.allowed().isEmpty()) {
            host.thread(thread);
            host.starts.computeIfAbsent(thread.pid(), tree::start);
        }
    }

    private HostThread thread(int pid, int tid, int device, int localRank) {
        return new HostThread(
                pid,
                tid,
                tree.name(pid, tid),
                device,
                localRank,
                CpuSet.parse(tree.files.field("proc/" + pid + "/task/" + tid + "/status", "Cpus_allowed_list")));
    }
}
