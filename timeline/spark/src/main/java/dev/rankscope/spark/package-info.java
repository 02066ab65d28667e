/** Parses a profile's ranks on a Spark cluster. Start at {@code SparkProfiles}. */
@NullMarked
package dev.rankscope.spark;

import org.jspecify.annotations.NullMarked;
