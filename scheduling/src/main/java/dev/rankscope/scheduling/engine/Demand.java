package dev.rankscope.scheduling.engine;

/**
 * What a job needs on each of its nodes.
 *
 * @param partition the position of the nodes that it may use, among the machine's partitions
 * @param exclusive whether it takes all CPUs and GPUs of a node
 */
public record Demand(int partition, long cpus, long gpus, long megabytes, boolean exclusive) {
    public boolean fits(Node node) {
        return cpus <= node.cpus() && gpus <= node.gpus() && megabytes <= node.megabytes();
    }
}
