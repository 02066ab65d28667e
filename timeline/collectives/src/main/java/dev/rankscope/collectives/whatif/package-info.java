/** Plays the steps again with a fault removed, to tell what fixing it would save. */
@NullMarked
package dev.rankscope.collectives.whatif;

import org.jspecify.annotations.NullMarked;
