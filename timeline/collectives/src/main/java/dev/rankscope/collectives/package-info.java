/** Where communication time goes, and which ranks the others wait for. Start at {@code CommStats} or {@code SlowRanks}. */
@NullMarked
package dev.rankscope.collectives;

import org.jspecify.annotations.NullMarked;
