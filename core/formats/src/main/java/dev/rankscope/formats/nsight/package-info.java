/** The SQLite export of Nsight Systems. */
@NullMarked
package dev.rankscope.formats.nsight;

import org.jspecify.annotations.NullMarked;
