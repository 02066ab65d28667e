/** Cuts each rank's timeline into tasks and micro-batches. Start at {@code MicroBatches}. */
@NullMarked
package dev.rankscope.microbatch;

import org.jspecify.annotations.NullMarked;
