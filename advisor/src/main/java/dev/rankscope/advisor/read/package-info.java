/** Reads descriptions of a machine and of its running job. */
@NullMarked
package dev.rankscope.advisor.read;

import org.jspecify.annotations.NullMarked;
