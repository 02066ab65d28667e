/** JMH benchmarks of every module, the accuracy benchmark, and whole-process timings. */
@NullMarked
package dev.rankscope.benchmarks;

import org.jspecify.annotations.NullMarked;
