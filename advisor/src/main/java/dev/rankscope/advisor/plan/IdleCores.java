package dev.rankscope.advisor.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Device;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Shares out the cores that are near no device, for the data loaders of ranks whose own node is too small. */
final class IdleCores {
    private IdleCores() {}

    /** Every device gets its part, visible or not, so that jobs which are planned apart do not collide. One core stays with the system. */
    static Map<Device, List<CpuSet>> shareOut(Host host, List<CpuSet> usable, List<CpuSet> taken, int most) {
        CpuSet spoken = CpuSet.union(taken).or(CpuSet.union(Lists.transform(host.devices(), Device::localCpus)));
        List<CpuSet> idle = new ArrayList<>(
                usable.stream().filter(core -> !core.intersects(spoken)).toList());
        int each = host.devices().isEmpty()
                ? 0
                : Math.min(most, (idle.size() - 1) / host.devices().size());
        Map<CpuSet, Integer> nodeOf = Maps.toMap(
                each <= 0 ? List.of() : idle,
                core -> host.nodeOf(core).map(Node::id).orElse(-1));
        Map<Device, List<CpuSet>> shares = new HashMap<>();
        for (Device device : each <= 0 ? List.<Device>of() : host.devices()) {
            Optional<Node> home = host.nodeOf(device.localCpus());
            // Without distances, nodes whose numbers differ only in their low bits are taken to share a socket.
            ToIntFunction<CpuSet> distance = core -> home.map(node ->
                            node.distances().getOrDefault(nodeOf.get(core), node.id() ^ nodeOf.getOrDefault(core, 0)))
                    .orElse(0);
            idle.sort(Comparator.comparingInt(distance).thenComparingInt(CpuSet::first));
            shares.put(device, List.copyOf(idle.subList(0, each)));
            idle.subList(0, each).clear();
        }
        return shares;
    }
}
