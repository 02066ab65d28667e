/** Replays job logs under priority policies. Start at {@code Replay}. Times are whole seconds. */
@NullMarked
package dev.rankscope.scheduling;

import org.jspecify.annotations.NullMarked;
