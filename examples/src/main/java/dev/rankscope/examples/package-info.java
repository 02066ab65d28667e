/** One short program for each use. After {@code ./rankscope} has built them, run one with {@code java -cp 'target/launcher/lib/*'}. */
@NullMarked
package dev.rankscope.examples;

import org.jspecify.annotations.NullMarked;
