package dev.rankscope.core.data;

import java.io.Serializable;

/** The traffic that one rank measured between two global ranks, over the whole capture. */
public record Link(int from, int to, String transport, long bytes, long nanos) implements Serializable {}
