/** Runs the detectors, prices their suspects, folds the verdict, and puts it all into words, tables and charts. */
@NullMarked
package dev.rankscope.collectives.explain;

import org.jspecify.annotations.NullMarked;
