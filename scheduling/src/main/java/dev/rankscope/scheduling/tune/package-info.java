/** Searches priority weights. */
@NullMarked
package dev.rankscope.scheduling.tune;

import org.jspecify.annotations.NullMarked;
