package dev.rankscope.core.data;

import java.io.Serializable;

/**
 * The device's side of a marked step, in epoch nanoseconds.
 *
 * @param firstLaunch when the host launched the first of its kernels to run; the step's end if it has none
 * @param firstStart when that kernel started; the step's end if it has none
 * @param end when the last kernel that it launched ended, or else its own end
 * @param workload the sum of what {@link RankRecorder#workload} was told in it
 */
public record StepWork(long firstLaunch, long firstStart, long end, long workload) implements Serializable {}
