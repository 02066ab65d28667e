/** Replays a workload under a policy, from event to event. */
@NullMarked
package dev.rankscope.scheduling.engine;

import org.jspecify.annotations.NullMarked;
