/** What one rank yields, and how readers produce it. For authors of formats and analyses. */
@NullMarked
package dev.rankscope.core.data;

import org.jspecify.annotations.NullMarked;
