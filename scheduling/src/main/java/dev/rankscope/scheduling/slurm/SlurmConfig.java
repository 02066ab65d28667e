package dev.rankscope.scheduling.slurm;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableIntArray;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.engine.Node;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A cluster's nodes, partitions and scheduler settings, with Slurm's defaults filled in. Immutable. */
public final class SlurmConfig {
    /** The factors that have a plain {@code PriorityWeight}. */
    public static final ImmutableList<String> FACTORS =
            ImmutableList.of("Age", "Fairshare", "JobSize", "Partition", "QOS", "Assoc");

    private static final Pattern GPUS = Pattern.compile(
            "(?i)(?:^|,)gpu(?::(?!no_consume|\\d++(?:[,(]|$))([^:,(]++))?(?::no_consume)?(?::(\\d{1,6}))?(?=[,(]|$)");
    private static final long WEEK = Duration.ofDays(7).toSeconds();

    public final Settings settings;

    /** In the natural order of their names. */
    public final ImmutableList<Node> nodes;

    public final ImmutableList<Partition> partitions;
    final Values general;
    final Values scheduler;
    final boolean countsMemory;
    final boolean multifactor;
    final long halfLife;
    final long maxAge;
    final long calcPeriod;

    /** {@code members} are positions of nodes, by weight and then by name. */
    public record Partition(String name, Values values, ImmutableIntArray members) {
        long tier() {
            return values.number(1, "prioritytier", "priority");
        }

        long jobFactor() {
            return values.number(1, "priorityjobfactor", "priority");
        }
    }

    public SlurmConfig(Settings settings) {
        this.settings = settings;
        general = settings.general();
        scheduler = general.items("schedulerparameters");
        countsMemory = general.lowerCase("selecttypeparameters").contains("memory")
                || general.get("selecttypeparameters").isEmpty();
        // The default became multifactor in 23.11, and a file that sets weights means them.
        multifactor = !general.lowerCase("prioritytype").contains("basic");
        halfLife = general.seconds(WEEK, "prioritydecayhalflife");
        maxAge = Math.max(1, general.seconds(WEEK, "prioritymaxage"));
        calcPeriod = Math.max(60, general.seconds(300, "prioritycalcperiod"));
        nodes = settings.nodes().entrySet().stream()
                .filter(node -> !node.getValue().lowerCase("state").contains("future"))
                .map(node -> Map.entry(Text.naturalKey(node.getKey()), node(node.getKey(), node.getValue())))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .collect(toImmutableList());
        if (nodes.isEmpty() || settings.partitions().isEmpty()) {
            throw new InputException("Slurm's settings in " + Text.some(settings.files()) + " have no "
                    + (nodes.isEmpty() ? "nodes" : "partitions")
                    + ". Add slurm.conf, or what scontrol show node and scontrol show partition print.");
        }
        Map<String, Integer> positions = new HashMap<>();
        nodes.forEach(node -> positions.put(node.name(), positions.size()));
        partitions = settings.partitions().entrySet().stream()
                .map(partition -> new Partition(
                        partition.getKey(), partition.getValue(), members(partition.getValue(), positions)))
                .collect(toImmutableList());
        FACTORS.forEach(this::weight);
    }

    private Node node(String name, Values values) {
        long cores = values.number(1, "corespersocket") * values.number(1, "threadspercore");
        long sockets = values.number(values.number(1, "boards") * values.number(1, "socketsperboard"), "sockets");
        return new Node(
                name,
                values.number(
                        values.number(sockets * cores, "cputot", "cpus", "procs")
                                - values.number(0, "corespeccount") * values.number(1, "threadspercore"),
                        "cpuefctv"),
                GPUS.matcher(values.text("gres"))
                        .results()
                        .mapToLong(found -> Long.parseLong(requireNonNullElse(found.group(2), "1")))
                        .sum(),
                values.number(0, "realmemory") - values.number(0, "memspeclimit"),
                values.number(1, "weight"));
    }

    private ImmutableIntArray members(Values partition, Map<String, Integer> positions) {
        List<String> names = partition
                .get("nodes")
                .map(list -> list.as(text -> {
                    List<String> listed =
                            text.equalsIgnoreCase("ALL") ? List.copyOf(positions.keySet()) : HostList.expand(text);
                    listed.forEach(name -> checkArgument(
                            settings.nodes().containsKey(name),
                            "has the node %s, which no NodeName line defines",
                            name));
                    return listed;
                }))
                .orElse(List.of());
        return ImmutableIntArray.copyOf(names.stream()
                .map(positions::get)
                .filter(Objects::nonNull)
                .distinct()
                .sorted(Comparator.comparingLong(
                                (Integer node) -> nodes.get(node).weight())
                        .thenComparingInt(node -> node))
                .toList());
    }

    /** Returns the models of GPU in a partition. */
    Set<String> gpuModels(Partition partition) {
        return partition.members.stream()
                .mapToObj(node -> requireNonNull(
                                settings.nodes().get(nodes.get(node).name()))
                        .text("gres"))
                .distinct()
                .flatMap(gres -> GPUS.matcher(gres).results())
                .map(found -> Strings.nullToEmpty(found.group(1)))
                .collect(toImmutableSet());
    }

    /** Returns the position of a job's partition, or -1. Of several it is the first, and without any the default. */
    public int partitionOf(Job job) {
        String name = Splitter.on(',').splitToList(job.partition().orElse("")).get(0);
        return name.isEmpty()
                ? Math.max(
                        0,
                        Iterables.indexOf(
                                partitions,
                                partition ->
                                        partition.values.lowerCase("default").equals("yes")))
                : Iterables.indexOf(partitions, partition -> partition.name.equals(name));
    }

    public long weight(String factor) {
        return multifactor ? general.number(0, "priorityweight" + Ascii.toLowerCase(factor)) : 0;
    }

    public boolean hasGpus() {
        return nodes.stream().anyMatch(node -> node.gpus() > 0);
    }

    /** Returns the number of GPUs or of CPUs. */
    public int capacity(boolean gpus) {
        return Ints.saturatedCast(Math.max(
                1, nodes.stream().mapToLong(gpus ? Node::gpus : Node::cpus).sum()));
    }

    public static String unit(boolean gpus) {
        return gpus ? "GPUs" : "CPUs";
    }

    static boolean isDown(Values node) {
        return node.lowerCase("state").matches(".*(?:down|drain|fail|maint).*");
    }

    Set<String> nodesInNoPartition() {
        Set<String> names = nodes.stream().map(Node::name).collect(Collectors.toCollection(LinkedHashSet::new));
        partitions.forEach(partition ->
                partition.members.forEach(node -> names.remove(nodes.get(node).name())));
        return names;
    }

    boolean enforcesLimits() {
        return general.lowerCase("accountingstorageenforce").matches(".*(?:limits|safe|all).*");
    }

    boolean givesWholeNodes(Partition partition) {
        return general.lowerCase("selecttype").contains("linear")
                || partition.values.lowerCase("oversubscribe").equals("exclusive")
                || partition.values.lowerCase("shared").equals("exclusive");
    }

    Values qos(String name) {
        return settings.qos().getOrDefault(Ascii.toLowerCase(name), Values.NONE);
    }

    Values qosOf(Job job) {
        return qos(job.qos().orElse("normal"));
    }
}
