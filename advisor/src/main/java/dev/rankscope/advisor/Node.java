package dev.rankscope.advisor;

import com.google.common.collect.ImmutableMap;

/**
 * A NUMA node.
 *
 * @param cpus its online CPUs; none for a node of memory alone
 * @param hasMemory false where it is known to have no memory that the host can use
 * @param distances to other nodes, where known
 */
public record Node(int id, CpuSet cpus, boolean hasMemory, ImmutableMap<Integer, Integer> distances) {}
