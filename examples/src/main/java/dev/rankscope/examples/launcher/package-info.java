/** The commands of {@code ./rankscope}. They parse arguments, call the libraries and print. */
@NullMarked
package dev.rankscope.examples.launcher;

import org.jspecify.annotations.NullMarked;
