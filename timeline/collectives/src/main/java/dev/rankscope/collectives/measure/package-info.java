/** Measures each rank's time and each group's transfers, and compares peers. It judges nothing.
 *
 * <p>Times are nanoseconds, NaN stands for a missing value, and a step is a column of {@link StepTimes}. */
@NullMarked
package dev.rankscope.collectives.measure;

import org.jspecify.annotations.NullMarked;
