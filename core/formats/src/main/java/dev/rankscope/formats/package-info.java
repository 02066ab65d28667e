/** Readers for Ascend and PyTorch Kineto profiles, which {@code Profile.open} finds as services. */
@NullMarked
package dev.rankscope.formats;

import org.jspecify.annotations.NullMarked;
