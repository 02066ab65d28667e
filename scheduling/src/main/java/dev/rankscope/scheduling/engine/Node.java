package dev.rankscope.scheduling.engine;

/** A machine of a cluster. Of those that fit a job, the lowest {@code weight} is taken. */
public record Node(String name, long cpus, long gpus, long megabytes, long weight) {}
