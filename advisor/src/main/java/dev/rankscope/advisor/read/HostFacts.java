package dev.rankscope.advisor.read;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.advisor.Vendor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Collects what is known of a machine. Where two descriptions name one thing, the first stands. Not thread-safe. */
public final class HostFacts {
    static final int MOST_DEVICES = 1024;
    private static final int MOST_NODES = 1024;

    public final Set<CpuSet> cores = new LinkedHashSet<>();
    public final SortedMap<Integer, CpuSet> nodeCpus = new TreeMap<>();
    public final Set<Integer> withoutMemory = new HashSet<>();
    public final Map<Integer, Map<Integer, Integer>> distances = new HashMap<>();
    public final Map<Integer, Long> speeds = new HashMap<>();
    public final Map<String, String> environment = new HashMap<>();
    public final Map<Integer, HostThread> threads = new LinkedHashMap<>();
    public final List<String> warnings = new ArrayList<>();
    public final List<Path> files = new ArrayList<>();

    /** Devices that a management tool numbered. */
    public final SortedMap<Integer, Device> numbered = new TreeMap<>();

    /** Devices found on the bus, by address. */
    public final SortedMap<String, Device> onBus = new TreeMap<>();

    /** Ascend's logic ids by card and chip. */
    public final Map<List<Integer>, Integer> logicIds = new HashMap<>();

    /** Ascend's bus addresses by card and chip, in the order listed. */
    public final Map<List<Integer>, String> busIds = new LinkedHashMap<>();

    public Optional<Path> root = Optional.empty();
    public Optional<CpuSet> online = Optional.empty();
    public Optional<CpuSet> allowed = Optional.empty();
    public Optional<CpuSet> allowedNodes = Optional.empty();
    public boolean singleThreaded;

    /** The start of each process that was read from {@code /proc}. */
    public final Map<Integer, OptionalLong> starts = new HashMap<>();

    /** Why the job's trainers are not known. */
    public Optional<String> unsure = Optional.empty();

    /** The commands whose output was given. */
    public final Set<String> commands = new HashSet<>();

    /** The processes that were named, each with whether it is said to be a trainer. */
    final Map<Integer, Boolean> named = new LinkedHashMap<>();

    /** The UUID of each MIG slice's GPU. */
    final Map<String, String> slices = new HashMap<>();

    /** The rows of npu-smi's topology, whose numbers are cards or logic ids. */
    final SortedMap<Integer, Device> npuRows = new TreeMap<>();

    public HostFacts() {}

    /** Adds a physical core, as its sibling CPUs. */
    @CanIgnoreReturnValue
    public HostFacts core(CpuSet siblings) {
        cores.add(siblings);
        return this;
    }

    /** Adds a core without SMT for each of these CPUs. */
    @CanIgnoreReturnValue
    public HostFacts cores(CpuSet cpus) {
        cpus.stream().forEach(cpu -> core(CpuSet.of(cpu)));
        return this;
    }

    /** Adds a NUMA node. */
    @CanIgnoreReturnValue
    public HostFacts node(int id, CpuSet cpus) {
        checkArgument(
                id >= 0 && id < CpuSet.LIMIT && nodeCpus.size() < MOST_NODES,
                "node %s is past the limit of %s nodes",
                id,
                MOST_NODES);
        nodeCpus.merge(id, cpus, CpuSet::or);
        return this;
    }

    /** Says that a node has no memory for the host's use. */
    @CanIgnoreReturnValue
    public HostFacts withoutMemory(int node) {
        withoutMemory.add(node);
        return this;
    }

    /** Adds an accelerator. */
    @CanIgnoreReturnValue
    public HostFacts device(Device device) {
        checkArgument(
                device.index() >= 0 && device.index() < MOST_DEVICES,
                "device %s is past the limit of %s devices",
                device.index(),
                MOST_DEVICES);
        numbered.merge(device.index(), device, HostFacts::merged);
        return this;
    }

    /** Limits the job to these CPUs, within any earlier limit. */
    @CanIgnoreReturnValue
    public HostFacts allow(CpuSet cpus) {
        allowed = Optional.of(allowed.map(cpus::and).orElse(cpus));
        return this;
    }

    /** Sets a variable of the job's environment. Only those that choose devices are kept. */
    @CanIgnoreReturnValue
    public HostFacts environment(String name, String value) {
        if (Visibility.VARIABLES.contains(name)) {
            String earlier = environment.putIfAbsent(name, value);
            checkArgument(
                    earlier == null || earlier.equals(value),
                    "%s is already %s; plan one job at a time",
                    name,
                    earlier);
        }
        return this;
    }

    /** Adds a thread of the job. */
    @CanIgnoreReturnValue
    public HostFacts thread(HostThread thread) {
        threads.merge(thread.tid(), thread, (first, second) -> first.allowed().isEmpty() ? second : first);
        return this;
    }

    void deviceOnBus(Device device) {
        checkArgument(onBus.size() < MOST_DEVICES, "it has over %s devices", MOST_DEVICES);
        onBus.merge(device.pci().orElse(""), device, HostFacts::merged);
    }

    /** Returns one vendor's devices. Those on the bus are numbered by address, unless a tool has numbered them. */
    public List<Device> allDevices() {
        SortedMap<Integer, Device> all = new TreeMap<>(numbered);
        Map<List<Integer>, Integer> chips = new HashMap<>(logicIds);
        int position = 0;
        for (Map.Entry<List<Integer>, String> chip : busIds.entrySet()) {
            int index = logicIds.getOrDefault(chip.getKey(), position++);
            chips.put(chip.getKey(), index);
            all.merge(index, Device.of(index, Vendor.ASCEND).atAddress(chip.getValue()), HostFacts::merged);
        }
        boolean byCard = !chips.values().containsAll(npuRows.keySet())
                && chips.keySet().stream().map(chip -> chip.get(0)).toList().containsAll(npuRows.keySet());
        npuRows.forEach((number, row) -> {
            for (int index : byCard
                    ? Maps.filterKeys(chips, chip -> chip.get(0).equals(number)).values()
                    : List.of(number)) {
                all.merge(index, merged(Device.of(index, Vendor.ASCEND), row), HostFacts::merged);
            }
        });
        // A machine may also have a display adapter of another make.
        Vendor vendor = !all.isEmpty()
                ? all.values().iterator().next().vendor()
                : Collections.max(
                        List.of(Vendor.values()),
                        Comparator.comparingLong(each -> onBus.values().stream()
                                .filter(device -> device.vendor() == each)
                                .count()));
        List<Device> bus = onBus.values().stream()
                .filter(device -> device.vendor() == vendor)
                .toList();
        boolean byAddress =
                all.values().stream().anyMatch(device -> device.pci().isPresent());
        if (byAddress) {
            all.replaceAll((index, device) ->
                    merged(device, onBus.getOrDefault(device.pci().orElse(""), device)));
        } else if (all.isEmpty() || all.size() == bus.size()) {
            for (int index = 0; index < bus.size(); index++) {
                all.merge(index, merged(Device.of(index, vendor), bus.get(index)), HostFacts::merged);
            }
        }
        return all.values().stream().filter(device -> device.vendor() == vendor).toList();
    }

    /** Returns some variables with each MIG slice named by its GPU, whose locality it has. */
    public Map<String, String> withWholeGpus(Map<String, String> variables) {
        return Maps.transformValues(
                variables,
                list -> Splitter.on(',')
                        .splitToStream(list)
                        .map(entry ->
                                slices.getOrDefault(entry.strip(), entry.replaceFirst("^MIG-(GPU-[^/]++)/.*", "$1")))
                        .collect(Collectors.joining(",")));
    }

    public HostFacts copy() {
        HostFacts copy = new HostFacts();
        copy.cores.addAll(cores);
        copy.nodeCpus.putAll(nodeCpus);
        copy.withoutMemory.addAll(withoutMemory);
        copy.distances.putAll(distances);
        copy.speeds.putAll(speeds);
        copy.environment.putAll(environment);
        copy.threads.putAll(threads);
        copy.warnings.addAll(warnings);
        copy.files.addAll(files);
        copy.numbered.putAll(numbered);
        copy.onBus.putAll(onBus);
        copy.logicIds.putAll(logicIds);
        copy.busIds.putAll(busIds);
        copy.root = root;
        copy.starts.putAll(starts);
        copy.unsure = unsure;
        copy.commands.addAll(commands);
        copy.named.putAll(named);
        copy.slices.putAll(slices);
        copy.npuRows.putAll(npuRows);
        copy.online = online;
        copy.allowed = allowed;
        copy.allowedNodes = allowedNodes;
        copy.singleThreaded = singleThreaded;
        return copy;
    }

    /** Fills a device's blanks from another description. */
    private static Device merged(Device device, Device other) {
        return new Device(
                device.index(),
                device.vendor(),
                device.pci().or(other::pci),
                device.uuid().or(other::uuid),
                device.localCpus().isEmpty() ? other.localCpus() : device.localCpus(),
                device.node().isPresent() ? device.node() : other.node());
    }
}
