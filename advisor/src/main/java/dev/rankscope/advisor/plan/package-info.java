/** Shares the cores out among ranks and roles. */
@NullMarked
package dev.rankscope.advisor.plan;

import org.jspecify.annotations.NullMarked;
