/** Reads the output of Ascend's profilers. */
@NullMarked
package dev.rankscope.formats.ascend;

import org.jspecify.annotations.NullMarked;
