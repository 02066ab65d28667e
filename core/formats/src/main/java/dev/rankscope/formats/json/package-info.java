/** JSON settings, limits and exact decimals that the readers share. */
@NullMarked
package dev.rankscope.formats.json;

import org.jspecify.annotations.NullMarked;
