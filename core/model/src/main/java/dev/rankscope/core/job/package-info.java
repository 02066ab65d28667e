/** The aligned job: matched calls, clocks, step numbers and layout, worked out once for all analyses. It is no API.
 *
 * <p>A <em>position</em> is a rank's place among those that were loaded; a <em>rank</em> is its global number. */
@NullMarked
package dev.rankscope.core.job;

import org.jspecify.annotations.NullMarked;
