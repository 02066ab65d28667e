/** The detectors. Each judges the evidence and answers in numbers; putting that into words is left to {@code explain}. */
@NullMarked
package dev.rankscope.collectives.detect;

import org.jspecify.annotations.NullMarked;
