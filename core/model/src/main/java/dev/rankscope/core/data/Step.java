package dev.rankscope.core.data;

import java.io.Serializable;

/** A training step as the host marked it, in epoch nanoseconds. Device work that it launched may run past its end. */
public record Step(int number, long start, long end) implements Serializable {}
