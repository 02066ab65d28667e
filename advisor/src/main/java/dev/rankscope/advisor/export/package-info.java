/** Writes a plan for the tools that apply it, and draws it. */
@NullMarked
package dev.rankscope.advisor.export;

import org.jspecify.annotations.NullMarked;
