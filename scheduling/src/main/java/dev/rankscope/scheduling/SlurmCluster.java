package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.engine.Node;
import dev.rankscope.scheduling.slurm.Settings;
import dev.rankscope.scheduling.slurm.SlurmConfig;
import dev.rankscope.scheduling.slurm.SlurmFiles;
import dev.rankscope.scheduling.slurm.Unmodelled;
import dev.rankscope.scheduling.slurm.Values;
import dev.rankscope.scheduling.slurm.WhatIf;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A Slurm cluster as it is configured: nodes, partitions, priorities and limits. Immutable: each change returns a new
 * cluster, which {@link SlurmReplay#whatIf} sets beside the present one.
 *
 * <pre>{@code
 * SlurmCluster.open("exports").set("PriorityWeightAge", "10000").addNodes("train", 5)
 * }</pre>
 */
public final class SlurmCluster {
    private static final Pattern MODELLED_OF_QOS =
            Pattern.compile("(?i)Priority|UsageFactor|MaxWall|MaxTRES|Grp(?:TRES|Jobs)|Max(?:TRES|Jobs)P[UA]");

    final SlurmConfig config;

    private SlurmCluster(Settings settings) {
        config = new SlurmConfig(settings);
    }

    /**
     * Reads {@code slurm.conf}, or a folder with it and the output of {@code scontrol show}, {@code sacctmgr show} and
     * {@code sshare}. Files are recognised by their content.
     *
     * @throws InputException if a setting is malformed, or the nodes or partitions are missing
     */
    public static SlurmCluster open(Path path) {
        return new SlurmCluster(SlurmFiles.read(path));
    }

    /** Reads a file or a folder, as {@link #open(Path)} does. */
    public static SlurmCluster open(String path) {
        return open(Path.of(path));
    }

    /** Returns the cluster with the settings of an edited export, or of a folder of them. A whole {@code slurm.conf}, or a file that it includes, replaces the old one; other lines are added to it. */
    public SlurmCluster with(Path changes) {
        return new SlurmCluster(WhatIf.apply(config.settings, SlurmFiles.read(changes)));
    }

    /** Returns the cluster with some changes, as {@link #with(Path)} does. */
    public SlurmCluster with(String changes) {
        return with(Path.of(changes));
    }

    /**
     * Changes a setting of {@code slurm.conf}, such as {@code PriorityWeightAge} or {@code SchedulerParameters}.
     *
     * @throws IllegalArgumentException if the replay does not model it
     */
    public SlurmCluster set(String key, String value) {
        checkArgument(Unmodelled.isModelled(key), "The replay does not model a setting named %s", key);
        return and(Settings.ofChange(values(key, value), Map.of(), Map.of()));
    }

    /**
     * Changes a priority or a limit of a QOS, such as {@code MaxJobsPU}. The empty text removes a limit.
     *
     * @throws IllegalArgumentException if there is no such QOS, or the replay does not model the setting
     */
    public SlurmCluster setQos(String qos, String key, String value) {
        checkArgument(
                config.settings.qos().containsKey(Ascii.toLowerCase(qos)),
                "There is no QOS %s, only %s",
                qos,
                config.settings.qos().keySet());
        checkArgument(
                MODELLED_OF_QOS.matcher(key).matches(), "The replay does not model a setting of a QOS named %s", key);
        return and(Settings.ofAccounting(
                Map.of(Ascii.toLowerCase(qos), values(key, value)), Map.of(), Map.of(), List.of()));
    }

    /**
     * Adds nodes to a partition, each like its last one.
     *
     * @throws IllegalArgumentException if there is no such partition with a node
     */
    public SlurmCluster addNodes(String partition, int count) {
        checkArgument(count > 0 && count <= 100_000, "count must be from 1 to 100,000: %s", count);
        List<String> members = config.partitions.stream()
                .filter(each -> each.name().equals(partition))
                .flatMapToInt(each -> each.members().stream())
                .sorted()
                .mapToObj(node -> config.nodes.get(node).name())
                .toList();
        checkArgument(!members.isEmpty(), "There is no partition %s with nodes, only %s", partition, partitions());
        String last = members.get(members.size() - 1);
        Values like = requireNonNull(config.settings.nodes().get(last));
        Map<String, Values> added = Maps.toMap(
                IntStream.rangeClosed(1, count).mapToObj(i -> last + "-" + i).iterator(), name -> like);
        return and(Settings.ofChange(
                Values.NONE,
                added,
                Map.of(partition, values("Nodes", String.join(",", Iterables.concat(members, added.keySet()))))));
    }

    private static Values values(String key, String value) {
        return Values.of(List.of(new Values.Value(key, value.strip(), "The change")));
    }

    private SlurmCluster and(Settings changes) {
        return new SlurmCluster(config.settings.and(changes));
    }

    /** Returns the names of the nodes, in their natural order. */
    public ImmutableList<String> nodes() {
        return config.nodes.stream().map(Node::name).collect(toImmutableList());
    }

    /** Returns the names of the partitions. */
    public ImmutableList<String> partitions() {
        return config.settings.partitions().keySet().asList();
    }

    /** Returns the priority weights by their keys, such as {@code PriorityWeightAge}. */
    public ImmutableMap<String, Long> weights() {
        return SlurmConfig.FACTORS.stream()
                .collect(toImmutableMap(factor -> "PriorityWeight" + factor, config::weight));
    }

    /** Returns the settings that bear on scheduling and are not modelled, and what had to be assumed. */
    public ImmutableList<String> warnings() {
        return Unmodelled.in(config).stream().map(Text::line).collect(toImmutableList());
    }

    @Override
    public String toString() {
        return Text.line("A Slurm cluster of " + Text.count(config.nodes.size(), "node") + " with "
                + config.capacity(config.hasGpus()) + " " + SlurmConfig.unit(config.hasGpus()) + ", in the partitions "
                + Text.some(partitions()));
    }
}
