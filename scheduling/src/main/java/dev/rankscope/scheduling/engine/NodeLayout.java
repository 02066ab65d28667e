package dev.rankscope.scheduling.engine;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;

/**
 * A cluster's nodes and what each job needs of them. Replays on several threads share it, and none changes it.
 *
 * @param partitions the positions of each partition's nodes, by weight and then by name
 * @param demands the distinct demands
 * @param demandOf each job's position among those
 * @param countOf each job's number of nodes; 0 for a job that can never run
 */
public record NodeLayout(
        ImmutableList<Node> nodes,
        ImmutableList<ImmutableIntArray> partitions,
        ImmutableList<Demand> demands,
        ImmutableIntArray demandOf,
        ImmutableIntArray countOf) {
    public Demand demand(int job) {
        return demands.get(demandOf.get(job));
    }
}
