package dev.rankscope.collectives;

import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** Which ranks are at fault, why, and what that costs. Its findings come costliest first. */
public final class Diagnosis extends Result {
    private final ImmutableSortedSet<Integer> culprits;
    private final Optional<Duration> stepTime;
    private final Optional<Duration> jointSaving;
    private final OptionalDouble detectable;

    record Figures(Optional<Duration> stepTime, Optional<Duration> jointSaving, OptionalDouble detectable) {
        Table table() {
            return Table.indexed("diagnosis", "The diagnosis in figures", 1)
                    .duration("stepNs", row -> stepTime.map(Duration::toNanos).orElse(null))
                    .duration(
                            "jointSavedNsPerStep",
                            row -> jointSaving.map(Duration::toNanos).orElse(null))
                    .column("detectableSlowdown", row -> detectable.orElse(Double.NaN))
                    .build();
        }
    }

    Diagnosis(Builder content, ImmutableSortedSet<Integer> culprits, Figures figures) {
        super(content);
        this.culprits = culprits;
        this.stepTime = figures.stepTime;
        this.jointSaving = figures.jointSaving;
        this.detectable = figures.detectable;
    }

    /** Returns the ranks of the {@code slow-rank} and {@code slow-host} findings. Check the verdict if there are none. */
    public ImmutableSortedSet<Integer> culprits() {
        return culprits;
    }

    /** Returns the mean time of a step; empty without steps. */
    public Optional<Duration> stepTime() {
        return stepTime;
    }

    /**
     * Returns what fixing every finding saves per step. It can exceed the sum of their savings: of two equally slow
     * ranks, fixing one saves nothing.
     *
     * @return empty if there is no finding, or if a replay with nothing changed misses the measured time by over 5%
     */
    public Optional<Duration> jointSaving() {
        return jointSaving;
    }

    /** Returns the step time over what it would be with every finding fixed, such as 1.25. */
    public OptionalDouble slowdown() {
        if (jointSaving.isEmpty() || stepTime.isEmpty()) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of((double) stepTime.get().toNanos()
                / stepTime.get().minus(jointSaving.get()).toNanos());
    }

    /** Returns the smallest lasting slowdown that would have shown on any rank, such as 0.03; empty if one cannot be judged. */
    public OptionalDouble detectableSlowdown() {
        return detectable;
    }
}
