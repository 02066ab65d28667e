/** Profiles that are single files, told apart by their content, and archives. */
@NullMarked
package dev.rankscope.formats.file;

import org.jspecify.annotations.NullMarked;
