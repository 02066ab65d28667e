package dev.rankscope.collectives;

import dev.rankscope.core.Summary;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * What a set of communication calls took.
 *
 * @param durations from arrival to end, in nanoseconds
 * @param matched how many of the calls are matched collectives; only those are split into waiting and transfer
 * @param waiting each call's duration minus the shortest member's
 * @param transfer the shortest member's duration, once for each call
 * @param bytes the sum of the message sizes that are known; empty if none is
 * @param bytesPerSecond the algorithm bandwidth: size over the shortest member's duration. With members absent it is a lower bound
 * @param busBytesPerSecond the same, times the factor of nccl-tests, which makes it comparable with the hardware's
 */
public record CallStats(
        Summary durations,
        long matched,
        Duration waiting,
        Duration transfer,
        OptionalLong bytes,
        OptionalDouble bytesPerSecond,
        OptionalDouble busBytesPerSecond) {}
