/** Reads job logs. */
@NullMarked
package dev.rankscope.scheduling.log;

import org.jspecify.annotations.NullMarked;
