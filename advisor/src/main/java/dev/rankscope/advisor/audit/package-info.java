/** Checks the threads' present CPU masks. */
@NullMarked
package dev.rankscope.advisor.audit;

import org.jspecify.annotations.NullMarked;
