package dev.rankscope.breakdown;

import java.time.Duration;

/**
 * The runs of one kernel, on all ranks together. Kernels of several streams overlap, so totals can exceed the span.
 *
 * @param count how often it ran
 */
public record KernelTime(
        String name, KernelFamily family, long count, Duration total, Duration shortest, Duration longest) {}
