/** Sums and tables of communication calls. */
@NullMarked
package dev.rankscope.collectives.stats;

import org.jspecify.annotations.NullMarked;
