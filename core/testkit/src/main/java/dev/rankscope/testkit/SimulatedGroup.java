package dev.rankscope.testkit;

import com.google.common.collect.ImmutableSortedSet;

/** A process group of a simulated job. */
record SimulatedGroup(String name, String role, ImmutableSortedSet<Integer> ranks) {}
