/** Plans and audits CPU binding. Start at {@code Bindings}. Nothing here changes any affinity. */
@NullMarked
package dev.rankscope.advisor;

import org.jspecify.annotations.NullMarked;
