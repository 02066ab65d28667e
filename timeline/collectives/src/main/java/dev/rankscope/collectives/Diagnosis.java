package dev.rankscope.collectives;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.collectives.explain.Diagnoser;
import dev.rankscope.collectives.explain.DiagnosisHeadings;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** Which ranks are at fault, why, and what that costs. Its findings come costliest first. */
public final class Diagnosis extends Result {
    private final ImmutableSortedSet<Integer> culprits;
    private final Optional<Duration> stepTime;
    private final Optional<Duration> jointSaving;
    private final OptionalDouble detectable;

    private final ImmutableList<Fault> faults;
    private final ImmutableSortedMap<Integer, RankTime> ranks;

    Diagnosis(Diagnoser.Conclusion found) {
        super(found.content()
                .section("The diagnosis in figures", "")
                .table(figures(found.stepTime(), found.jointSaving(), found.detectable())));
        faults = found.faults();
        ranks = found.ranks();
        culprits = ImmutableSortedSet.copyOf(faults.stream()
                .filter(Fault::isCulprit)
                .flatMap(fault -> fault.finding().ranks().stream())
                .iterator());
        stepTime = found.stepTime();
        jointSaving = found.jointSaving();
        detectable = found.detectable();
    }

    private static Table figures(
            Optional<Duration> stepTime, Optional<Duration> jointSaving, OptionalDouble detectable) {
        return Table.indexed("diagnosis", "Step time, saving and sensitivity", 1)
                .column(
                        DiagnosisHeadings.STEP_TIME,
                        row -> stepTime.map(Duration::toNanos).orElse(null))
                .column(
                        DiagnosisHeadings.SAVING,
                        row -> jointSaving.map(Duration::toNanos).orElse(null))
                .column(DiagnosisHeadings.DETECTABLE, row -> detectable.orElse(Double.NaN))
                .build();
    }

    /** Returns the findings as typed values, in the same order. */
    public ImmutableList<Fault> faults() {
        return faults;
    }

    /**
     * Returns the finding that blames a rank, with its cause, confidence, hosts, victims and steps.
     *
     * @throws IllegalArgumentException if the rank is not among the {@link #culprits}
     */
    public Fault culprit(int rank) {
        return faults.stream()
                .filter(fault -> fault.isCulprit() && fault.finding().ranks().contains(rank))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("Rank " + rank + " is no culprit; the culprits are " + culprits));
    }

    /** Returns the mean step of each rank that has a complete one, by rank. */
    public ImmutableSortedMap<Integer, RankTime> rankTimes() {
        return ranks;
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

    /** Returns a rank to look at beside another: the one of its pipeline stage that is nearest to normal and no culprit. */
    public OptionalInt normalPeer(int rank) {
        Optional<OptionalInt> stage = Optional.ofNullable(ranks.get(rank)).map(RankTime::stage);
        return ranks.values().stream()
                .filter(other -> other.rank() != rank
                        && !culprits.contains(other.rank())
                        && stage.equals(Optional.of(other.stage())))
                .min(Comparator.comparing(
                        other -> other.excess().orElse(Duration.ZERO).abs()))
                .stream()
                .mapToInt(RankTime::rank)
                .findFirst();
    }
}
