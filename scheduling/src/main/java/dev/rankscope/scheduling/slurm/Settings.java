package dev.rankscope.scheduling.slurm;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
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
        boolean whole,
        ImmutableMap<String, Values> qos,
        ImmutableMap<Association, Values> associations,
        ImmutableMap<String, String> parents,
        ImmutableList<Path> files) {
    public static final Settings NONE = new Settings(
            Values.NONE,
            ImmutableMap.of(),
            ImmutableMap.of(),
            false,
            ImmutableMap.of(),
            ImmutableMap.of(),
            ImmutableMap.of(),
            ImmutableList.of());

    /** A user in an account; the user is empty for the account itself. */
    public record Association(String account, String user) {}

    public static Settings ofConfiguration(
            Values general,
            Map<String, Values> nodes,
            Map<String, Values> partitions,
            boolean whole,
            List<Path> files) {
        return new Settings(
                general,
                ImmutableMap.copyOf(nodes),
                ImmutableMap.copyOf(partitions),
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
                changes.whole && !changes.nodes.isEmpty() ? changes.nodes : merged(nodes, changes.nodes),
                changes.whole && !changes.partitions.isEmpty()
                        ? changes.partitions
                        : merged(partitions, changes.partitions),
                whole || changes.whole,
                merged(qos, changes.qos),
                merged(associations, changes.associations),
                ImmutableMap.<String, String>builder()
                        .putAll(parents)
                        .putAll(changes.parents)
                        .buildKeepingLast(),
                ImmutableList.copyOf(Iterables.concat(files, changes.files)));
    }

    private static <K> ImmutableMap<K, Values> merged(Map<K, Values> old, Map<K, Values> changes) {
        Map<K, Values> all = new LinkedHashMap<>(old);
        changes.forEach((name, values) -> all.merge(name, values, Values::and));
        return ImmutableMap.copyOf(all);
    }
}
