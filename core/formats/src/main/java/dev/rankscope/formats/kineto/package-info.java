/** Reads PyTorch's Kineto traces. */
@NullMarked
package dev.rankscope.formats.kineto;

import org.jspecify.annotations.NullMarked;
