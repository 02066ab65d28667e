package dev.rankscope.microbatch;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * One micro-batch's work of one phase on one rank, in epoch nanoseconds.
 *
 * @param start when the host began it, after any wait for a neighbour
 * @param end when the host was through with it
 * @param onDevice from the start of the first kernel that it launched to the end of the last; empty without kernels
 * @param work the nanoseconds that it took, on the device if there is one, without waiting for other ranks
 * @param size the elements in its operators' inputs, where shapes were recorded
 */
public record Pass(Phase phase, long start, long end, Optional<Span> onDevice, long work, OptionalLong size) {
    /** A stretch of time, in epoch nanoseconds. */
    public record Span(long start, long end) {}

    /** Makes a pass of which only the host's side is known. */
    public Pass(Phase phase, long start, long end) {
        this(phase, start, end, Optional.empty(), end - start, OptionalLong.empty());
    }

    /** Returns its length on the host, in nanoseconds. */
    public long nanos() {
        return end - start;
    }

    /** Returns when it ran: on the device if there is one, and otherwise on the host. */
    public Span span() {
        return onDevice.orElseGet(() -> new Span(start, end));
    }
}
