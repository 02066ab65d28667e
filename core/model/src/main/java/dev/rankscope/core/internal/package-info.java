/** Helpers that Rankscope's own modules share. Not API: they change without notice. */
@NullMarked
package dev.rankscope.core.internal;

import org.jspecify.annotations.NullMarked;
