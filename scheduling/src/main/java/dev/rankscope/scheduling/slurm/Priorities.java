package dev.rankscope.scheduling.slurm;

import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Request;
import dev.rankscope.scheduling.Resources;
import dev.rankscope.scheduling.engine.Node;
import java.util.List;
import java.util.function.ToLongFunction;

/** The multifactor priority: the parts that never change for a job, and its sum. Immutable. */
public final class Priorities {
    private final SlurmConfig config;
    private final double ageWeight;
    private final double shareWeight;
    private final double allCpus;
    private final double topPartition;
    private final double topQos;
    private final double topAssociation;
    private final ResourceWeights tresWeights;
    private final List<Resources> partitionTotals;

    public Priorities(SlurmConfig config) {
        this.config = config;
        ageWeight = (double) config.weight("Age");
        shareWeight = (double) config.weight("Fairshare");
        allCpus = (double) config.nodes.stream().mapToLong(Node::cpus).sum();
        topPartition = (double) config.partitions.stream()
                .mapToLong(SlurmConfig.Partition::jobFactor)
                .max()
                .orElse(0);
        topQos = (double) config.settings.qos().values().stream()
                .mapToLong(qos -> qos.number(0, "priority"))
                .max()
                .orElse(0);
        topAssociation = (double) config.settings.associations().values().stream()
                .mapToLong(row -> row.number(0, "priority"))
                .max()
                .orElse(0);
        tresWeights = ResourceWeights.of(config.multifactor ? config.general : Values.NONE, "priorityweighttres");
        partitionTotals = config.partitions.stream()
                .map(partition -> {
                    ToLongFunction<ToLongFunction<Node>> sum = part -> partition.members().stream()
                            .mapToLong(node -> Math.max(0, part.applyAsLong(config.nodes.get(node))))
                            .sum();
                    return new Resources(
                            Math.max(1, partition.members().length()),
                            sum.applyAsLong(Node::cpus),
                            sum.applyAsLong(Node::gpus),
                            sum.applyAsLong(Node::megabytes));
                })
                .toList();
    }

    /** Returns what size, partition, QOS, association and resources add to a job's priority. */
    public double fixedPart(Job job, Resources asked, Values association) {
        int partition = config.partitionOf(job);
        Resources total = partitionTotals.get(partition);
        // An exclusive job's size is that of its whole nodes.
        long cpus = job.request().flatMap(Request::allocated).orElse(asked).cpus();
        double size = (share(asked.nodes(), config.nodes.size()) + share((double) cpus, allCpus)) / 2;
        return config.weight("JobSize")
                        * (config.general.lowerCase("priorityfavorsmall").equals("yes") ? 1 - size : size)
                + config.weight("Partition")
                        * share((double) config.partitions.get(partition).jobFactor(), topPartition)
                + config.weight("QOS") * share((double) config.qosOf(job).number(0, "priority"), topQos)
                + config.weight("Assoc") * share((double) association.number(0, "priority"), topAssociation)
                + tresWeights.cpu() * share((double) asked.cpus(), (double) total.cpus())
                + tresWeights.gpu() * share((double) asked.gpus(), (double) total.gpus())
                + tresWeights.megabyte() * share((double) asked.megabytes(), (double) total.megabytes())
                + tresWeights.node() * share(asked.nodes(), total.nodes());
    }

    private static double share(double part, double whole) {
        return whole <= 0 ? 0 : Math.min(1, part / whole);
    }

    /** Returns a priority, which is a whole number of 32 bits and at least 1. */
    public long of(double fixedPart, long waited, double fairShare) {
        return Math.max(1, Math.min(0xffffffffL, (long)
                (fixedPart + ageWeight * Math.min(1, (double) waited / config.maxAge) + shareWeight * fairShare)));
    }
}
