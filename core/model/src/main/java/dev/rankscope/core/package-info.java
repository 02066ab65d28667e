/** Profiles, which analyses take, and results, which they return. */
@NullMarked
package dev.rankscope.core;

import org.jspecify.annotations.NullMarked;
