/** msprof-analyze's slow-rank vote. */
@NullMarked
package dev.rankscope.collectives.vote;

import org.jspecify.annotations.NullMarked;
