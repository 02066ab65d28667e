/** Simulated clusters that know their own truth, and assertions on results. Start at {@code Cluster}. */
@NullMarked
package dev.rankscope.testkit;

import org.jspecify.annotations.NullMarked;
