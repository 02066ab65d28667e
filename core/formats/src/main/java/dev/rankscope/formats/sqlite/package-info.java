/** Opens SQLite files without changing them. */
@NullMarked
package dev.rankscope.formats.sqlite;

import org.jspecify.annotations.NullMarked;
