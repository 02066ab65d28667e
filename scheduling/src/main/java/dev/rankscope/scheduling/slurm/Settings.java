package dev.rankscope.scheduling.slurm;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What Slurm's files state, before anything is worked out from it. Immutable.
 *
 * @param whole whether it has all of the cluster's nodes and partitions, and not some changes to them
 * @param parents each account's parent, where a file shows the tree
 */
public record Settings(
        Values general,
        ImmutableMap<String, Values> nodes,
        ImmutableMap<String, Values> partitions,
        Defaults defaults,
        boolean whole,
        ImmutableMap<String, Values> qos,
        ImmutableMap<Association, Values> associations,
        ImmutableMap<String, String> parents,
        ImmutableList<Path> files) {
    public static final Settings NONE = new Settings(
            Values.NONE,
            ImmutableMap.of(),
            ImmutableMap.of(),
            Defaults.NONE,
            false,
            ImmutableMap.of(),
            ImmutableMap.of(),
            ImmutableMap.of(),
            ImmutableList.of());

    /** A user in an account; the user is empty for the account itself. */
    public record Association(String account, String user) {}

    /** What the last {@code DEFAULT} lines supply to the nodes and partitions that follow them. */
    record Defaults(Values node, Values partition) {
        static final Defaults NONE = new Defaults(Values.NONE, Values.NONE);
    }

    /** Returns changes to {@code slurm.conf}. */
    public static Settings ofChange(Values general, Map<String, Values> nodes, Map<String, Values> partitions) {
        return ofConfiguration(general, nodes, partitions, Defaults.NONE, false, List.of());
    }

    static Settings ofConfiguration(
            Values general,
            Map<String, Values> nodes,
            Map<String, Values> partitions,
            Defaults defaults,
            boolean whole,
            List<Path> files) {
        return new Settings(
                general,
                ImmutableMap.copyOf(nodes),
                ImmutableMap.copyOf(partitions),
                defaults,
                whole,
                NONE.qos,
                NONE.associations,
                NONE.parents,
                ImmutableList.copyOf(files));
    }

    public static Settings ofAccounting(
            Map<String, Values> qos,
            Map<Association, Values> associations,
            Map<String, String> parents,
            List<Path> files) {
        return new Settings(
                Values.NONE,
                NONE.nodes,
                NONE.partitions,
                Defaults.NONE,
                false,
                ImmutableMap.copyOf(qos),
                ImmutableMap.copyOf(associations),
                ImmutableMap.copyOf(parents),
                ImmutableList.copyOf(files));
    }

    /** Returns these with some changes. What the changes do not state stays, but a whole list of nodes or partitions replaces ours. */
    public Settings and(Settings changes) {
        return new Settings(
                general.and(changes.general),
                changes.whole && !changes.nodes.isEmpty() ? changes.nodes : merged(nodes, changes.nodes, defaults.node),
                changes.whole && !changes.partitions.isEmpty()
                        ? changes.partitions
                        : merged(partitions, changes.partitions, defaults.partition),
                changes.whole
                        ? changes.defaults
                        : new Defaults(
                                defaults.node.and(changes.defaults.node),
                                defaults.partition.and(changes.defaults.partition)),
                whole || changes.whole,
                merged(qos, changes.qos, Values.NONE),
                merged(associations, changes.associations, Values.NONE),
                ImmutableMap.<String, String>builder()
                        .putAll(parents)
                        .putAll(changes.parents)
                        .buildKeepingLast(),
                ImmutableList.copyOf(Iterables.concat(files, changes.files)));
    }

    private static <K> ImmutableMap<K, Values> merged(Map<K, Values> old, Map<K, Values> changes, Values defaults) {
        Map<K, Values> all = new LinkedHashMap<>(old);
        changes.forEach((name, values) -> all.put(
                name,
                withoutStaleTotals(old.getOrDefault(name, defaults), values).and(values)));
        return ImmutableMap.copyOf(all);
    }

    /** The CPU totals that {@code scontrol} works out would hide a change to what they come from. */
    private static Values withoutStaleTotals(Values old, Values changes) {
        return changes.get(
                                "cpus",
                                "procs",
                                "boards",
                                "sockets",
                                "socketsperboard",
                                "corespersocket",
                                "threadspercore",
                                "corespeccount")
                        .isEmpty()
                ? old
                : new Values(ImmutableMap.copyOf(
                        Maps.filterKeys(old.byKey(), key -> !key.equals("cputot") && !key.equals("cpuefctv"))));
    }
}
