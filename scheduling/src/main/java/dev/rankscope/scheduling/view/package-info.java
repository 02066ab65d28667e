/** The tables and charts of schedules. */
@NullMarked
package dev.rankscope.scheduling.view;

import org.jspecify.annotations.NullMarked;
