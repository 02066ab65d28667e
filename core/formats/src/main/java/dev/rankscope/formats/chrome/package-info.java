/** Streams the events of a Chrome trace, and repairs damaged ones. */
@NullMarked
package dev.rankscope.formats.chrome;

import org.jspecify.annotations.NullMarked;
