package dev.rankscope.core.data;

import java.io.Serializable;

/**
 * The traffic that one rank measured between two members of a group, over the whole capture.
 *
 * @param from the sender's position among the group's members
 * @param to the receiver's position
 * @param transport such as {@code HCCS} or {@code RDMA}
 */
public record Link(String group, int from, int to, String transport, long bytes, long nanos) implements Serializable {}
