/** Slurm's exports, and the model of its priorities, limits and schedulers. */
@NullMarked
package dev.rankscope.scheduling.slurm;

import org.jspecify.annotations.NullMarked;
