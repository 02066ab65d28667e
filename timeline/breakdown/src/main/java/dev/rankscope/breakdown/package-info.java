/** Where device time goes. Start from {@link dev.rankscope.breakdown.DeviceTime}. */
@NullMarked
package dev.rankscope.breakdown;

import org.jspecify.annotations.NullMarked;
