package dev.rankscope.core.internal;

import static com.google.common.base.Preconditions.checkArgument;

import dev.rankscope.core.Progress;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executor;

/**
 * How a call may use threads.
 *
 * @param executor lends the helpers; without one they are threads of the call's own
 * @param parallelism the most threads that work at once, the caller's included; by default one for each processor
 */
public record Threading(Optional<Executor> executor, OptionalInt parallelism, Progress progress) {
    public static final Threading DEFAULT = new Threading(Optional.empty(), OptionalInt.empty(), Progress.NONE);

    public Threading on(Executor helpers) {
        return new Threading(Optional.of(helpers), parallelism, progress);
    }

    public Threading limitedTo(int threads) {
        checkArgument(threads > 0, "parallelism must be positive: %s", threads);
        return new Threading(executor, OptionalInt.of(threads), progress);
    }

    public Threading reportingTo(Progress listener) {
        return new Threading(executor, parallelism, listener);
    }

    /** Returns the workers of one call. They start no thread until there is work for it. */
    public Workers open() {
        return new Workers(this);
    }
}
