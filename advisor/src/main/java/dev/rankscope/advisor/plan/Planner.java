package dev.rankscope.advisor.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.Node;
import dev.rankscope.advisor.RankBinding;
import dev.rankscope.advisor.Role;
import dev.rankscope.advisor.Vendor;
import dev.rankscope.advisor.read.Descriptions;
import dev.rankscope.advisor.read.HostFacts;
import dev.rankscope.advisor.read.VendorTools;
import dev.rankscope.advisor.read.Visibility;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Computes which cores each rank's roles get. */
public final class Planner {
    /** What the caller asked for; a role without a size gets one that fits. */
    public record Wishes(int workers, OptionalInt processes, ImmutableMap<Role, Integer> cores) {}

    public final List<RankBinding> ranks = new ArrayList<>();
    public final Set<String> warnings = new LinkedHashSet<>();

    /** For each thing that had to be given up, the ranks concerned. */
    public final Map<String, Set<Integer>> compromises = new LinkedHashMap<>();

    public final CpuSet system;

    private final Host host;
    private final Wishes wishes;
    private final List<CpuSet> usable;
    private final Set<CpuSet> wholeCores;
    private final CpuSet slow;
    private final Set<String> given;
    private final List<CpuSet> hiddenCores = new ArrayList<>();

    public Planner(Host host, HostFacts facts, Wishes wishes) {
        requireCores(host);
        this.host = host;
        this.wishes = wishes;
        CpuSet allowed = host.allowed();
        usable = host.cores().stream()
                .map(allowed::and)
                .filter(core -> !core.isEmpty())
                .toList();
        wholeCores = Set.copyOf(host.cores());
        slow = host.efficiencyCpus();
        given = facts.commands;
        warnings.addAll(facts.warnings);
        if (host.nodes().isEmpty() && given.contains(Descriptions.LSCPU_WITHOUT_NODES)) {
            warnings.add(
                    "The NUMA nodes are unknown, so memory is not bound. Run lscpu -p without choosing columns, or add the output of numactl -H.");
        }
        List<Device> visible = Visibility.of(host.devices(), facts.withWholeGpus(facts.environment), warnings);
        int count = wishes.processes.orElse(
                visible.isEmpty()
                        ? Math.max(
                                1,
                                host.threads().stream()
                                        .mapToInt(thread -> thread.localRank().orElse(-1) + 1)
                                        .max()
                                        .orElse(0))
                        : visible.size());
        if (count > (visible.isEmpty() ? CpuSet.LIMIT / 16 : visible.size())) {
            throw new InputException("There are " + count + " processes, but "
                    + (visible.isEmpty()
                            ? "a plan has at most 4096"
                            : "the job sees " + Text.count(visible.size(), "device"))
                    + ". Ask for fewer.");
        }
        List<Optional<Device>> devices = IntStream.range(0, count)
                .mapToObj(rank -> visible.isEmpty() ? Optional.<Device>empty() : Optional.of(visible.get(rank)))
                .toList();
        List<CoreShares.Share> shares = shares(devices);
        List<CpuSet> held = new ArrayList<>(hiddenCores);
        boolean leftover = usable.size()
                > hiddenCores.size()
                        + shares.stream()
                                .mapToInt(share -> share.cores().size())
                                .sum();
        Map<Device, List<CpuSet>> idle = IdleCores.shareOut(
                host,
                usable,
                Stream.concat(hiddenCores.stream(), shares.stream().flatMap(share -> share.cores().stream()))
                        .toList(),
                wishes.cores.getOrDefault(Role.DATA_LOADER, wishes.workers));
        for (int rank = 0; rank < count; rank++) {
            ranks.add(bind(
                    rank,
                    devices.get(rank),
                    shares.get(rank),
                    leftover,
                    devices.get(rank).map(idle::get).orElse(List.of())));
            held.addAll(ranks.get(rank).cpus().values());
        }
        system = CpuSet.union(usable).minus(CpuSet.union(held));
        if (system.isEmpty()) {
            warnings.add("No core is left for the system.");
        }
    }

    /** Hidden devices get their part too, in device order, so that jobs which are planned apart do not collide. */
    private List<CoreShares.Share> shares(List<Optional<Device>> devices) {
        if (devices.get(0).isEmpty()) {
            return CoreShares.divide(usable, slow, spread(devices.size()));
        }
        List<Device> mine = devices.stream().map(Optional::orElseThrow).toList();
        CpuSet allowed = host.allowed();
        List<Device> claimants = host.devices().stream()
                .filter(device -> mine.contains(device)
                        || device.localCpus().isEmpty()
                        || device.localCpus().intersects(allowed))
                .toList();
        List<CoreShares.Share> all = divide(claimants);
        if (claimants.size() > mine.size()
                && mine.stream()
                        .map(claimants::indexOf)
                        .map(all::get)
                        .anyMatch(share -> share.cores().isEmpty() || share.remote())) {
            warnings.add("There are too few cores to leave some for the devices that this job does not see.");
            return divide(mine);
        }
        IntStream.range(0, all.size())
                .filter(i -> !mine.contains(claimants.get(i)))
                .forEach(i -> hiddenCores.addAll(all.get(i).cores()));
        return mine.stream().map(claimants::indexOf).map(all::get).toList();
    }

    private List<CoreShares.Share> divide(List<Device> devices) {
        CpuSet allowed = host.allowed();
        List<Device> homeless = devices.stream()
                .filter(device -> !device.localCpus().intersects(allowed)
                        || device.localCpus().containsAll(allowed))
                .toList();
        List<CpuSet> spread = spread(homeless.size());
        long nodes =
                host.nodes().stream().filter(node -> !node.cpus().isEmpty()).count();
        // Where the firmware names no node, the kernel calls every CPU local.
        if (nodes != 1
                && devices.stream()
                        .anyMatch(device -> device.localCpus().isEmpty()
                                || (nodes > 1 && device.localCpus().containsAll(host.online())))) {
            List<String> missing = Stream.of(
                            VendorTools.topologyCommand(devices.get(0).vendor()), Descriptions.LSTOPO)
                    .filter(command -> !given.contains(command))
                    .toList();
            warnings.add("Some devices' locality is unknown, so they are spread over the nodes in order. "
                    + (missing.isEmpty() || given.contains(Descriptions.SYSFS)
                            ? "The firmware may not state it."
                            : "Add the output of " + String.join(", or of ", missing) + "."));
        }
        return CoreShares.divide(
                usable,
                slow,
                devices.stream()
                        .map(device ->
                                homeless.contains(device) ? spread.get(homeless.indexOf(device)) : device.localCpus())
                        .toList());
    }

    /** Returns ranges that spread claimants evenly over the nodes, each within as few as possible. */
    private List<CpuSet> spread(int count) {
        Map<Integer, List<CpuSet>> byNode = new TreeMap<>();
        usable.forEach(core -> byNode.computeIfAbsent(
                        host.nodeOf(core).map(Node::id).orElse(Integer.MAX_VALUE), node -> new ArrayList<>())
                .add(core));
        List<CpuSet> nodes = byNode.values().stream().map(CpuSet::union).toList();
        List<CpuSet> ordered = byNode.values().stream().flatMap(List::stream).toList();
        return IntStream.range(0, count)
                .mapToObj(i -> count <= nodes.size()
                        ? CpuSet.union(nodes.subList(i * nodes.size() / count, (i + 1) * nodes.size() / count))
                        : nodes.stream()
                                .filter(ordered.get((int) ((2L * i + 1) * ordered.size() / (2L * count)))::intersects)
                                .findFirst()
                                .orElseThrow())
                .toList();
    }

    private RankBinding bind(
            int rank, Optional<Device> device, CoreShares.Share share, boolean leftover, List<CpuSet> idle) {
        List<CpuSet> cores = new ArrayList<>(share.cores());
        CpuSet local = device.map(Device::localCpus).orElse(CpuSet.NONE);
        if (cores.isEmpty()) {
            giveUp("The main thread shares its core with other ranks", rank);
            List<CpuSet> near = usable.stream().anyMatch(local::intersects)
                    ? usable.stream().filter(local::intersects).toList()
                    : usable;
            cores.add(near.get(rank % near.size()));
        } else if (!local.isEmpty() && !cores.stream().allMatch(local::intersects)) {
            giveUp("The CPUs are not on the device's node", rank);
        }
        cores.sort(Comparator.comparing((CpuSet core) -> core.intersects(slow)).thenComparingInt(CpuSet::first));
        cores.stream()
                .filter(wholeCores::contains)
                .findFirst()
                .ifPresentOrElse(
                        whole -> Collections.rotate(cores.subList(0, cores.indexOf(whole) + 1), 1),
                        () -> giveUp(
                                "The main core has a sibling that the job may not use, and so cannot keep free", rank));

        Map<Role, Integer> wanted = wanted(
                cores.size(),
                device.filter(found -> found.vendor() == Vendor.ASCEND).isPresent());
        // Loaders move out only where the device's node is too small, since their batches then cross to it.
        boolean movesOut = !idle.isEmpty()
                && wanted.values().stream().mapToInt(size -> size).sum() > cores.size()
                && idle.size()
                        > cores.size()
                                - wanted.values().stream()
                                        .mapToInt(size -> size)
                                        .sum()
                                + wanted.getOrDefault(Role.DATA_LOADER, 0);
        Map<Role, Integer> sizes = sizes(
                rank, cores.size(), Maps.filterKeys(wanted, role -> !movesOut || role != Role.DATA_LOADER), leftover);
        Map<Role, CpuSet> cpus = new EnumMap<>(Role.class);
        int from = 0;
        for (Map.Entry<Role, Integer> size : sizes.entrySet()) {
            // A role without cores shares those of the one before it, though never the main core.
            if (size.getValue() > 0 || from > requireNonNull(sizes.get(Role.MAIN))) {
                cpus.put(
                        size.getKey(),
                        size.getValue() > 0
                                ? CpuSet.union(cores.subList(from, from + size.getValue()))
                                : List.copyOf(cpus.values()).get(cpus.size() - 1));
            }
            from += size.getValue();
        }
        if (movesOut) {
            cpus.put(Role.DATA_LOADER, CpuSet.union(idle));
        }
        return new RankBinding(
                rank, device, ImmutableMap.copyOf(cpus), memoryNode(cores.get(0), CpuSet.union(cpus.values())));
    }

    private Map<Role, Integer> wanted(int cores, boolean queue) {
        Map<Role, Integer> wanted = new EnumMap<>(Map.of(
                Role.MAIN, 1, Role.SQ_TASK, cores >= 16 ? 2 : 1, Role.RUNTIME, 2, Role.DATA_LOADER, wishes.workers));
        wanted.putAll(wishes.cores);
        wanted.entrySet().removeIf(wish -> (wish.getKey() == Role.SQ_TASK && !queue) || wish.getValue() == 0);
        return wanted;
    }

    /** Each role gets one core in order of priority, and then, in the same order, the rest of its wish. */
    private Map<Role, Integer> sizes(int rank, int cores, Map<Role, Integer> wanted, boolean leftover) {
        Map<Role, Integer> sizes = new EnumMap<>(Role.class);
        int left = cores;
        for (Role role : wanted.keySet()) {
            sizes.put(role, Math.min(1, left));
            left -= Math.min(1, left);
        }
        // On a host that would have nothing left, the first rank gives up a core that no role depends on.
        int reserve =
                Math.min(left, !leftover && rank == 0 && !wishes.cores.keySet().containsAll(wanted.keySet()) ? 1 : 0);
        left -= reserve;
        for (Map.Entry<Role, Integer> wish : wanted.entrySet()) {
            int more = Math.min(left, wish.getValue() - 1);
            int size = sizes.merge(wish.getKey(), more, Integer::sum);
            left -= more;
            if (size == 0) {
                giveUp("Role " + wish.getKey() + " has no core of its own", rank);
            } else if (size < wish.getValue()) {
                warnings.add("There are too few cores for role " + wish.getKey() + " to have the " + wish.getValue()
                        + " that it should; it has " + size + ".");
            }
        }
        if (!wishes.cores.containsKey(Role.RUNTIME)) {
            // Thread pools use what is spare, apart from an eighth.
            sizes.merge(Role.RUNTIME, Math.max(0, left + reserve - Math.max(reserve, cores / 8)), Integer::sum);
        }
        return sizes;
    }

    /** Returns the main core's node, or the nearest with memory; none for a process that has no device and spans nodes. */
    private OptionalInt memoryNode(CpuSet main, CpuSet all) {
        Optional<Node> home = host.nodeOf(main)
                .filter(node -> !host.devices().isEmpty() || node.cpus().containsAll(all));
        CpuSet allowed = host.allowedNodes();
        return home.flatMap(near -> host.nodes().stream()
                        .filter(node -> node.hasMemory()
                                && allowed.contains(node.id())
                                && (node.equals(near) || near.distances().containsKey(node.id())))
                        .min(Comparator.comparingInt(node -> node.equals(near)
                                ? 0
                                : requireNonNull(near.distances().get(node.id())))))
                .map(node -> OptionalInt.of(node.id()))
                .orElse(OptionalInt.empty());
    }

    private void giveUp(String what, int rank) {
        compromises.computeIfAbsent(what, unseen -> new TreeSet<>()).add(rank);
    }

    /** Refuses a host whose cores are unknown, naming the command that tells. */
    private static void requireCores(Host host) {
        List<CpuSet> cores = host.cores();
        CpuSet online = host.online();
        if (cores.isEmpty() || !CpuSet.union(cores).intersects(host.allowed())) {
            throw new InputException(
                    cores.isEmpty()
                            ? (online.isEmpty()
                                            ? "No description lists the CPUs."
                                            : "No description says which CPUs share a core.")
                                    + " Add the output of: LC_ALL=C lscpu -p"
                            : "The job may use none of the online CPUs " + online
                                    + ". Check that the files come from one machine.");
        }
    }
}
