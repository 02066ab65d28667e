/** Writes any result as HTML, Markdown, CSV, JSON or text. Start at {@code Report}. */
@NullMarked
package dev.rankscope.report;

import org.jspecify.annotations.NullMarked;
