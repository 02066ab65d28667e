package dev.rankscope.scheduling.slurm;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Applies an edited file to a cluster's settings, as Slurm would take it once it is in place. */
public final class WhatIf {
    private static final Values OUT_OF_SERVICE = Values.of(List.of(new Values.Value("State", "FUTURE", "The change")));

    private WhatIf() {}

    /** A whole {@code slurm.conf}, or a copy of a file that it includes, replaces the old one. Other lines are added. */
    public static Settings apply(Settings present, Settings edited) {
        List<String> replaced = edited.files().stream()
                .map(file -> String.valueOf(file.getFileName()))
                .filter(name ->
                        !name.equals("slurm.conf") && present.files().stream().anyMatch(file -> file.endsWith(name)))
                .map(name -> name + " line ")
                .toList();
        Predicate<Values.Value> stays = value -> replaced.stream().noneMatch(value.where()::startsWith);
        // The default of PriorityType depends on a version that no file states.
        Values general =
                present.general().only(edited.whole() ? value -> value.key().equalsIgnoreCase("PriorityType") : stays);
        Settings kept = new Settings(
                general,
                defined(present.nodes(), "nodename", stays),
                defined(present.partitions(), "partitionname", stays),
                present.defaults(),
                present.whole(),
                present.qos(),
                present.associations(),
                present.parents(),
                present.files());
        // The state that scontrol shows is a passing one; a state that an edit sets is meant.
        Map<String, Values> drained = Maps.filterEntries(
                edited.nodes(),
                node -> SlurmConfig.isDown(node.getValue())
                        && node.getValue().get("cputot").isEmpty()
                        && !SlurmConfig.isDown(present.nodes().getOrDefault(node.getKey(), Values.NONE)));
        return kept.and(edited)
                .and(Settings.ofChange(Values.NONE, Maps.transformValues(drained, node -> OUT_OF_SERVICE), Map.of()));
    }

    private static ImmutableMap<String, Values> defined(
            Map<String, Values> all, String key, Predicate<Values.Value> stays) {
        return ImmutableMap.copyOf(
                Maps.filterValues(all, values -> values.get(key).stream().allMatch(stays)));
    }
}
