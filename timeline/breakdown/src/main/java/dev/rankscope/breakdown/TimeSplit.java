package dev.rankscope.breakdown;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rankscope.core.data.DeviceUse;
import dev.rankscope.core.internal.Text;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A device's time, from the start of its first work to the end of its last. The four parts add up to the span. Immutable. */
public final class TimeSplit {
    private final long alone;
    private final long overlapped;
    private final long exposed;
    private final long memory;
    private final ImmutableMap<IdleCause, Long> idle;

    /** Takes the nanoseconds of each state by its name, or null for none. */
    TimeSplit(Function<String, @Nullable Long> nanos) {
        ToLongFunction<Enum<?>> of = state -> requireNonNullElse(nanos.apply(state.name()), 0L);
        alone = of.applyAsLong(DeviceUse.State.COMPUTE);
        overlapped = of.applyAsLong(DeviceUse.State.OVERLAPPED);
        exposed = of.applyAsLong(DeviceUse.State.EXPOSED);
        memory = of.applyAsLong(DeviceUse.State.MEMORY);
        idle = Maps.toMap(EnumSet.allOf(IdleCause.class), of::applyAsLong);
    }

    /** Returns all of it. Gaps between captures are left out. */
    public Duration span() {
        return compute().plus(exposedCommunication()).plus(memory()).plus(idle());
    }

    /** Returns the time in which a kernel other than communication runs. */
    public Duration compute() {
        return Duration.ofNanos(alone + overlapped);
    }

    /** Returns the time in which only communication runs, waiting for other ranks included. */
    public Duration exposedCommunication() {
        return Duration.ofNanos(exposed);
    }

    /** Returns the part of {@link #compute} that has communication beside it. */
    public Duration overlappedCommunication() {
        return Duration.ofNanos(overlapped);
    }

    /** Returns the share of communication that compute hides; empty without any. */
    public OptionalDouble overlapShare() {
        return overlapped + exposed == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of((double) overlapped / (overlapped + exposed));
    }

    /** Returns the time in which only copies and memsets run. */
    public Duration memory() {
        return Duration.ofNanos(memory);
    }

    /** Returns the time in which nothing runs. */
    public Duration idle() {
        return idle(IdleCause.values());
    }

    /** Returns the idle time that has one of these causes. */
    public Duration idle(IdleCause... causes) {
        return Duration.ofNanos(Arrays.stream(causes)
                .distinct()
                .mapToLong(cause -> idle.getOrDefault(cause, 0L))
                .sum());
    }

    /** Returns the idle time in which the host had not launched the next work, whatever kept it. */
    public Duration waitingForHost() {
        return idle(IdleCause.DATA_LOADING, IdleCause.AFTER_SYNC, IdleCause.HOST);
    }

    @Override
    public String toString() {
        return Text.duration(span().toNanos()) + ": compute "
                + Text.duration(compute().toNanos()) + ", exposed communication " + Text.duration(exposed) + ", copies "
                + Text.duration(memory) + ", idle " + Text.duration(idle().toNanos());
    }
}
