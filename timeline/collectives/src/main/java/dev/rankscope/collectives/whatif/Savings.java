package dev.rankscope.collectives.whatif;

import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.core.internal.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What some changes would save per step, by replay. Immutable. */
public final class Savings {
    /** A run of steps holds about this many calls at most, which bounds a replay's memory. */
    private static final long CALLS_PER_RUN = 300_000;

    /** A fault that is there in every step shows its cost in this many, once they hold a run's worth of calls. */
    private static final int ENOUGH_STEPS = 4;

    private final double[] times;
    private final double measured;
    private final double unexplained;
    private final int steps;

    /** Why a replay cannot be believed. */
    public enum Flaw {
        NO_COMPLETE_STEP,
        UNKNOWN_PARTNERS,
        OUT_OF_ORDER,
        MISSES_MEASURED_TIME
    }

    /** The first change is the reference, which the others are compared with. {@code steady} says that all steps are alike. */
    public Savings(Workers workers, StepTimes all, List<Intervention> changes, boolean steady) {
        times = new double[changes.size()];
        long callsPerStep =
                IntStream.range(0, all.ranks()).mapToLong(all::mostCalls).sum();
        double measuredSum = 0;
        double unexplainedSum = 0;
        int done = 0;
        for (int first = 0, end;
                first < all.steps() && !(steady && done >= ENOUGH_STEPS && done * callsPerStep > CALLS_PER_RUN);
                first = Math.max(end, first + 1)) {
            end = endOfRun(all, first);
            if (end > first) {
                WhatIfSimulator replay = new WhatIfSimulator(workers, all, first, end);
                List<Double> results = workers.map(changes.size(), i -> replay.time(changes.get(i)));
                Arrays.setAll(times, i -> times[i] + results.get(i));
                measuredSum += (double) replay.measured();
                unexplainedSum += (double) replay.unexplained();
                done += end - first;
            }
        }
        measured = measuredSum;
        unexplained = unexplainedSum;
        steps = done;
    }

    /** Returns where the run of adjacent, complete steps from {@code first} ends. */
    private static int endOfRun(StepTimes times, int first) {
        long calls = 0;
        for (int step = first; step < times.steps(); step++) {
            for (int rank = 0; rank < times.ranks(); rank++) {
                if (!times.has(rank, step) || (step > first && !adjoins(times, rank, step))) {
                    return step;
                }
                calls += times.calls(rank, step);
            }
            if (calls > CALLS_PER_RUN) {
                return step + 1;
            }
        }
        return times.steps();
    }

    private static boolean adjoins(StepTimes times, int rank, int step) {
        return times.windowIndex(rank, step) == times.windowIndex(rank, step - 1) + 1
                && times.window(rank, step).start()
                                - times.window(rank, step - 1).end()
                        < Thresholds.ADJOINING_GAP * times.at(Measure.LENGTH, rank, step);
    }

    public Optional<Flaw> flaw() {
        if (steps == 0) {
            return Optional.of(Flaw.NO_COMPLETE_STEP);
        } else if (unexplained > Thresholds.REPLAY_TOLERANCE * measured) {
            return Optional.of(Flaw.UNKNOWN_PARTNERS);
        } else if (Double.isNaN(times[0])) {
            return Optional.of(Flaw.OUT_OF_ORDER);
        }
        return miss() > Thresholds.REPLAY_TOLERANCE ? Optional.of(Flaw.MISSES_MEASURED_TIME) : Optional.empty();
    }

    /** Returns the share of the measured time by which the reference misses it. */
    public double miss() {
        return Math.abs(times[0] / measured - 1);
    }

    /** Returns the measured step time in the steps that were replayed. */
    public double stepTime() {
        return measured / steps;
    }

    /** Returns what a change saves per step, against the reference. */
    public double of(int change) {
        return Math.max(0, times[0] - times[change]) / steps;
    }
}
