package dev.rankscope.advisor.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Vendor;
import dev.rankscope.core.InputException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads a machine from its {@code /sys} and {@code /proc}, live or copied. */
final class Sysfs {
    private static final String CPU = "sys/devices/system/cpu/";
    private static final String NODE = "sys/devices/system/node/";
    private static final String PCI = "sys/bus/pci/devices/";
    private static final String NVIDIA = "proc/driver/nvidia/gpus/";

    private final KernelFiles files;
    private final HostFacts host;

    Sysfs(Path root, HostFacts host) {
        files = new KernelFiles(root);
        this.host = host;
    }

    void read() {
        cpus();
        nodes();
        devices();
        partitions();
        host.commands.add(Descriptions.SYSFS);
        host.root = Optional.of(files.root());
        files.cpuset("proc/self", "cpus").ifPresent(host::allow);
        host.allowedNodes = files.cpuset("proc/self", "mems");
        Descriptions.status(files.text("proc/self/status").lines().toList(), host);
        files.environment("proc/self").forEach(host::environment);
    }

    private void cpus() {
        String listed = files.text(CPU + "online");
        CpuSet online = listed.isEmpty()
                ? CpuSet.of(files.numbered(CPU, "cpu").stream()
                        .filter(cpu ->
                                !files.text(CPU + "cpu" + cpu + "/online").equals("0"))
                        .mapToInt(cpu -> cpu)
                        .toArray())
                : CpuSet.parse(listed);
        if (online.isEmpty()) {
            throw new InputException(
                    files.root().resolve(CPU)
                            + " lists no CPU. Give the root of a Linux machine's tree, or files such as the output of lscpu -p.");
        }
        host.online = Optional.of(online);
        online.stream().forEach(cpu -> {
            String folder = CPU + "cpu" + cpu + "/";
            host.core(files.cpus(folder + "topology/thread_siblings_list", folder + "topology/thread_siblings")
                    .or(CpuSet.of(cpu))
                    .and(online));
            Stream.of("cpufreq/cpuinfo_max_freq", "cpu_capacity")
                    .map(name -> Longs.tryParse(files.text(folder + name)))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(speed -> host.speeds.put(cpu, speed));
        });
    }

    private void nodes() {
        String listed = files.text(NODE + "online");
        List<Integer> ids = files.numbered(NODE, "node").stream()
                .filter(id -> listed.isEmpty() || CpuSet.parse(listed).contains(id))
                .toList();
        for (int id : ids) {
            String folder = NODE + "node" + id + "/";
            host.node(id, files.cpus(folder + "cpulist", folder + "cpumap"));
            host.distances.put(id, Descriptions.distances(ids, files.text(folder + "distance")));
            if (files.field(folder + "meminfo", "Node " + id + " MemTotal").startsWith("0 ")) {
                host.withoutMemory(id);
            }
        }
    }

    private void devices() {
        List<String> gpus = files.list(NVIDIA);
        for (String address : files.list(PCI)) {
            String folder = PCI + address + "/";
            UnaryOperator<String> id =
                    name -> Ascii.truncate(files.text(folder + name).replace("0x", ""), 4, "");
            Optional<Vendor> vendor = gpus.contains(address)
                    ? Optional.of(Vendor.NVIDIA)
                    : Descriptions.vendorOf(id.apply("vendor"), id.apply("device"), id.apply("class"));
            // A container sees every function on the bus, but the driver lists only its own GPUs.
            if (vendor.isPresent() && (gpus.isEmpty() || gpus.contains(address))) {
                int node = requireNonNullElse(Ints.tryParse(files.text(folder + "numa_node")), -1);
                host.deviceOnBus(Device.of(0, vendor.get())
                        .atAddress(address)
                        .withUuid(files.field(NVIDIA + address + "/information", "GPU UUID"))
                        .near(files.cpus(folder + "local_cpulist", folder + "local_cpus"))
                        .onNode(node));
                Optional.ofNullable(Ints.tryParse(files.field(NVIDIA + address + "/numa_status", "Node")))
                        .ifPresent(host::withoutMemory);
            }
        }
        if (host.onBus.values().stream().anyMatch(device -> device.vendor() == Vendor.ASCEND)) {
            host.warnings.add(
                    "NPUs are numbered by bus address, which their ids need not follow. To be sure, give / and the output of npu-smi info as files.");
        }
    }

    /** AMD's driver lists each partition of a GPU as a node of its own, in the runtime's order. */
    private void partitions() {
        String nodes = "sys/class/kfd/kfd/topology/nodes/";
        int index = 0;
        for (int node : files.numbered(nodes, "")) {
            Map<String, Long> properties = new HashMap<>();
            files.text(nodes + node + "/properties")
                    .lines()
                    .map(Descriptions::words)
                    .filter(pair -> pair.size() == 2)
                    .forEach(pair -> properties.put(pair.get(0), requireNonNullElse(Longs.tryParse(pair.get(1)), 0L)));
            long location = properties.getOrDefault("location_id", 0L);
            // The function's three bits count the partitions.
            String address = String.format(
                    Locale.ROOT,
                    "%04x:%02x:%02x.0",
                    properties.getOrDefault("domain", 0L),
                    location >> 8,
                    location >> 3 & 0x1f);
            if (properties.getOrDefault("simd_count", 0L) > 0 && host.onBus.containsKey(address)) {
                host.device(Device.of(index++, Vendor.AMD).atAddress(address));
            }
        }
    }
}
