package dev.rankscope.advisor.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Role;
import dev.rankscope.core.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a running job from {@code /proc}: a process, its descendants, and the Ascend driver's queue threads. */
public final class Processes {
    private final KernelFiles files;
    private final HostFacts host;
    private final Map<Integer, List<Integer>> children = new HashMap<>();

    public Processes(Path root, HostFacts host) {
        files = new KernelFiles(root);
        this.host = host;
    }

    public void read(int pid) {
        if (files.numbered("proc/" + pid + "/task", "").isEmpty()) {
            throw new InputException("There is no process " + pid + " in "
                    + files.root().resolve("proc") + ". Check the id, and run in the job's own container.");
        }
        for (int other : files.numbered("proc", "")) {
            children.computeIfAbsent(
                            requireNonNullElse(Ints.tryParse(files.field("proc/" + other + "/status", "PPid")), -1),
                            parent -> new ArrayList<>())
                    .add(other);
        }
        // The process's own mask is what is being judged, so only its cgroup limits the plan.
        Optional<CpuSet> cpus = files.cpuset("proc/" + pid, "cpus");
        Optional<CpuSet> nodes = files.cpuset("proc/" + pid, "mems");
        Map<String, String> environment = files.environment("proc/" + pid);
        // The job may use what any of its processes may, and no limit on one is no limit on the job.
        host.allowed = host.processes.isEmpty() ? cpus : host.allowed.flatMap(earlier -> cpus.map(earlier::or));
        host.allowedNodes =
                host.processes.isEmpty() ? nodes : host.allowedNodes.flatMap(earlier -> nodes.map(earlier::or));
        host.processes.put(
                (long) Math.max(0, localRank(pid)) << 32 | pid,
                ImmutableMap.copyOf(Maps.filterKeys(environment, Visibility.VARIABLES::contains)));
        host.environment.clear();
        host.environment.putAll(Visibility.union(host.processes.values()));
        if (environment.isEmpty()) {
            host.warnings.add("The environment of process " + pid
                    + " cannot be read, so every device is taken as visible. Run as its user.");
        }
        List<Integer> ranks = new ArrayList<>();
        findRanks(pid, ranks);
        for (int rank : ranks.isEmpty() ? List.of(pid) : ranks) {
            add(rank, rank, localRank(rank));
        }
        // Kernel threads are children of process 2.
        children.getOrDefault(2, List.of()).stream()
                .map(thread -> thread(thread, thread, -1, -1))
                .filter(thread -> thread.role() == Role.SQ_TASK)
                .forEach(host::thread);
    }

    /** A launcher such as torchrun is no rank itself; its descendants with a local rank are. */
    private void findRanks(int pid, List<Integer> ranks) {
        if (localRank(pid) >= 0) {
            ranks.add(pid);
        } else {
            children.getOrDefault(pid, List.of()).stream()
                    .filter(child -> child != pid)
                    .forEach(child -> findRanks(child, ranks));
        }
    }

    private int localRank(int pid) {
        Map<String, String> environment = files.environment("proc/" + pid);
        return Stream.of("LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK")
                .map(name -> Ints.tryParse(environment.getOrDefault(name, "")))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(-1);
    }

    private void add(int pid, int rankProcess, int localRank) {
        List<Device> visible =
                Visibility.of(host.allDevices(), files.environment("proc/" + rankProcess), new ArrayList<>());
        int device = visible.size() == 1
                ? visible.get(0).index()
                : localRank >= 0 && localRank < visible.size()
                        ? visible.get(localRank).index()
                        : -1;
        for (int tid : files.numbered("proc/" + pid + "/task", "")) {
            HostThread thread = thread(pid, tid, device, localRank);
            // Whatever a rank forks loads its data; older PyTorch does not name those workers.
            boolean renamed = pid != rankProcess && thread.role() != Role.DATA_LOADER;
            if (!thread.allowed().isEmpty()) {
                host.thread(
                        renamed
                                ? new HostThread(
                                        pid,
                                        tid,
                                        "pt_data_worker:" + thread.name(),
                                        device,
                                        localRank,
                                        thread.allowed())
                                : thread);
            }
        }
        children.getOrDefault(pid, List.of()).stream()
                .filter(child -> child != pid)
                .forEach(child -> add(child, rankProcess, localRank));
    }

    private HostThread thread(int pid, int tid, int device, int localRank) {
        String task = "proc/" + pid + "/task/" + tid;
        return new HostThread(
                pid,
                tid,
                files.text(task + "/comm"),
                device,
                localRank,
                CpuSet.parse(files.field(task + "/status", "Cpus_allowed_list")));
    }
}
