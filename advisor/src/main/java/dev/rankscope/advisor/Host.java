package dev.rankscope.advisor;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.rankscope.advisor.read.Descriptions;
import dev.rankscope.advisor.read.HostFacts;
import dev.rankscope.advisor.read.Processes;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** A machine: its cores, nodes and accelerators, what a job may use of them, and the job's threads. Immutable. */
public final class Host {
    private static final Path ROOT = Path.of("/");

    /** Everything that was said of the host, from which the rest is derived. Never changed. */
    final HostFacts facts;

    private final CpuSet online;
    private final ImmutableList<CpuSet> cores;
    private final ImmutableList<Node> nodes;
    private final ImmutableList<Device> devices;

    Host(HostFacts facts) {
        this.facts = facts;
        CpuSet inCores = CpuSet.union(facts.cores);
        online = facts.online.orElse(inCores.isEmpty() ? CpuSet.union(facts.nodeCpus.values()) : inCores);
        cores = (facts.cores.isEmpty() && facts.singleThreaded
                        ? online.stream().mapToObj(CpuSet::of)
                        : facts.cores.stream())
                .map(online::and)
                .filter(core -> !core.isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(CpuSet::first))
                .collect(toImmutableList());
        checkArgument(
                cores.stream().mapToInt(CpuSet::size).sum()
                        == CpuSet.union(cores).size(),
                "its cores overlap, so its descriptions are not of one machine");
        nodes = facts.nodeCpus.entrySet().stream()
                .map(node -> new Node(
                        node.getKey(),
                        node.getValue().and(online),
                        !facts.withoutMemory.contains(node.getKey()),
                        ImmutableMap.copyOf(facts.distances.getOrDefault(node.getKey(), Map.of()))))
                .collect(toImmutableList());
        devices = facts.allDevices().stream().map(this::located).collect(toImmutableList());
    }

    /**
     * Reads this machine from sysfs, procfs and the cgroup, with this process's environment and CPU mask.
     *
     * @throws InputException if it is not Linux
     */
    public static Host current() {
        return ofTree(ROOT);
    }

    /** Reads a copy of a machine's tree, as {@link #ofTree(Path)} does. */
    public static Host ofTree(String root) {
        return ofTree(Path.of(root));
    }

    /** Reads a copy of a machine's {@code /sys} and {@code /proc} below a folder. */
    public static Host ofTree(Path root) {
        return of(List.of(root));
    }

    /**
     * Merges descriptions, which are recognised by content: hwloc XML, {@code lscpu}, {@code numactl -H}, the vendors'
     * topology commands, a process's status and environment, thread listings, and folders as {@link #ofTree(Path)} reads.
     *
     * @throws InputException if a file is none of these, or they contradict each other
     */
    public static Host of(List<Path> files) {
        return merge(Lists.transform(files, Path::toString), (i, facts) -> {
            try {
                Descriptions.read(files.get(i), facts);
            } catch (IOException e) {
                throw InputException.unreadable(files.get(i), e);
            }
            facts.files.add(files.get(i));
        });
    }

    /** Merges what commands printed, as {@link #of(List)} does with files. */
    public static Host ofText(String... printed) {
        List<String> names = IntStream.rangeClosed(1, printed.length)
                .mapToObj(number -> "Text " + number)
                .toList();
        return merge(names, (i, facts) -> Descriptions.read(names.get(i), printed[i], facts));
    }

    private static Host merge(List<String> names, BiConsumer<Integer, HostFacts> reader) {
        checkArgument(!names.isEmpty(), "Give at least one description");
        HostFacts facts = new HostFacts();
        Host host = new Host(facts.copy());
        for (int i = 0; i < names.size(); i++) {
            try {
                reader.accept(i, facts);
                host = new Host(facts.copy());
            } catch (IllegalArgumentException e) {
                throw new InputException(
                        names.get(i) + " cannot be used: " + e.getMessage()
                                + ". Run the command again with LC_ALL=C, and save its whole output.",
                        e);
            }
        }
        return host;
    }

    /** Merges descriptions, as {@link #of(List)} does. */
    public static Host of(String... files) {
        return of(Arrays.stream(files).map(Path::of).toList());
    }

    /** Starts describing a machine in code. */
    public static HostBuilder builder() {
        return new HostBuilder();
    }

    /**
     * Returns this machine as a running job sees it: with the threads of the trainers at or below a process, their
     * environment, and their cgroup's CPUs. Call it again for each further process of a job that has no common launcher.
     *
     * @throws InputException if there is no such process
     */
    public Host withProcess(int pid) {
        return with(pid, false);
    }

    /** Does as {@link #withProcess}, but takes this very process for a trainer, and its children for data workers. */
    public Host withTrainer(int pid) {
        return with(pid, true);
    }

    private Host with(int pid, boolean isTrainer) {
        HostFacts more = facts.copy();
        new Processes(facts.root.orElse(ROOT), more).read(pid, isTrainer);
        return new Host(more);
    }

    /** Returns the same machine with other threads. */
    Host withThreads(List<HostThread> threads) {
        HostFacts changed = facts.copy();
        threads.forEach(thread -> changed.threads.put(thread.tid(), thread));
        return new Host(changed);
    }

    /** Returns the CPUs that are online. */
    public CpuSet online() {
        return online;
    }

    /** Returns the online CPUs that the job may use. */
    public CpuSet allowed() {
        return facts.allowed.map(online::and).orElse(online);
    }

    /** Returns each physical core as its online siblings; none if the descriptions do not say which CPUs are siblings. */
    public ImmutableList<CpuSet> cores() {
        return cores;
    }

    /** Returns the CPUs of a hybrid chip's slower cores. Without speeds, cores that lack the others' SMT count as those. */
    public CpuSet efficiencyCpus() {
        long fastest =
                facts.speeds.values().stream().mapToLong(speed -> speed).max().orElse(0);
        if (fastest > 0) {
            return CpuSet.of(facts.speeds.entrySet().stream()
                            .filter(cpu -> cpu.getValue() < 0.85 * fastest)
                            .mapToInt(Map.Entry::getKey)
                            .toArray())
                    .and(online);
        }
        return cores.stream().anyMatch(core -> core.size() > 1)
                ? CpuSet.union(cores.stream().filter(core -> core.size() == 1).toList())
                : CpuSet.NONE;
    }

    /** Returns the NUMA nodes, by id. */
    public ImmutableList<Node> nodes() {
        return nodes;
    }

    /** Returns the nodes whose memory the job may use. */
    public CpuSet allowedNodes() {
        CpuSet all = CpuSet.of(nodes.stream().mapToInt(Node::id).toArray());
        return facts.allowedNodes.map(all::and).orElse(all);
    }

    /** Returns every accelerator, visible to the job or not. */
    public ImmutableList<Device> devices() {
        return devices;
    }

    /** Returns the job's threads. */
    public ImmutableList<HostThread> threads() {
        return ImmutableList.copyOf(facts.threads.values());
    }

    /** Returns the first node that has any of these CPUs. */
    public Optional<Node> nodeOf(CpuSet cpus) {
        return nodes.stream().filter(node -> node.cpus().intersects(cpus)).findFirst();
    }

    /** Returns the whole cores of some CPUs. */
    public CpuSet withSiblings(CpuSet cpus) {
        return CpuSet.union(cores.stream().filter(cpus::intersects).toList());
    }

    private Device located(Device device) {
        CpuSet cpus = device.localCpus().isEmpty()
                ? nodes.stream()
                        .filter(node -> device.node().equals(OptionalInt.of(node.id())))
                        .map(Node::cpus)
                        .findFirst()
                        .orElse(CpuSet.NONE)
                : device.localCpus();
        List<Node> near =
                nodes.stream().filter(node -> node.cpus().intersects(cpus)).toList();
        return device.near(online.isEmpty() ? cpus : cpus.and(online))
                .onNode(near.size() == 1 ? near.get(0).id() : device.node().orElse(-1));
    }

    @Override
    public String toString() {
        return Text.count(online.size(), "CPU") + " in " + Text.count(cores.size(), "core") + ", "
                + Text.count(nodes.size(), "NUMA node") + ", " + Text.count(devices.size(), "accelerator");
    }
}
