package dev.rankscope.collectives;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Text;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What each finding costs per step, and all of them together, by replay. */
final class Savings {
    private static final double TOLERANCE = 0.05;
    private static final int MOST_REPLAYS = 12;
    private static final long CALLS_PER_RUN = 300_000;
    private static final int ENOUGH_STEPS = 4;

    /** Why there are no savings; empty if there are. */
    final Optional<String> withheld;

    /** The step time in the steps that were replayed. */
    final double stepTime;

    private final double[] times;
    private final int priced;
    private double measured;
    private double unexplained;
    private int steps;

    /** {@code always} is in every replay, and {@code alongside} in each one that fixes a culprit. */
    Savings(AnalysisContext context, Ledger ledger, List<Suspect> suspects, Fix always, Fix alongside) {
        priced = Math.min(suspects.size(), MOST_REPLAYS);
        List<Fix> fixes = Lists.newArrayList(always);
        suspects.stream()
                .limit(priced)
                .forEach(suspect -> fixes.add(Fix.of(
                        suspect.isCulprit()
                                ? List.of(always, alongside, suspect.fix())
                                : List.of(always, suspect.fix()))));
        if (suspects.size() > 1) {
            fixes.add(Fix.of(ImmutableList.<Fix>builder()
                    .add(always, alongside)
                    .addAll(Lists.transform(suspects, Suspect::fix))
                    .build()));
        }
        times = new double[fixes.size()];
        // A fault that is there in every step shows its cost in a few, once those hold enough calls.
        boolean steady = suspects.stream().allMatch(suspect -> suspect.isSteady(ledger.steps.length));
        long callsPerStep = Arrays.stream(ledger.calls)
                .mapToLong(calls -> Arrays.stream(calls).max().orElse(0))
                .sum();
        int first = 0;
        while (first < ledger.steps.length
                && !(steady && steps >= ENOUGH_STEPS && steps * callsPerStep > CALLS_PER_RUN)) {
            int end = endOfRun(ledger, first);
            if (end > first) {
                Replay replay = new Replay(context, ledger, first, end);
                List<Double> results = context.workers().map(fixes.size(), fix -> replay.time(fixes.get(fix)));
                Arrays.setAll(times, fix -> times[fix] + results.get(fix));
                measured += (double) replay.measured;
                unexplained += (double) replay.unexplained();
                steps += end - first;
            }
            first = Math.max(end, first + 1);
        }
        stepTime = measured / steps;
        withheld = Optional.ofNullable(
                suspects.stream().anyMatch(suspect -> !suspect.fix().known)
                        ? "it is not known how long the absent rank holds up the others"
                        : steps == 0
                                ? "no step is complete on every rank"
                                : unexplained > TOLERANCE * measured
                                        ? "ranks wait in calls whose other end is not known"
                                        : Double.isNaN(times[0])
                                                ? "the matched calls cannot be replayed in order"
                                                : Math.abs(times[0] - measured) > TOLERANCE * measured
                                                        ? "a replay with nothing changed misses the measured time by "
                                                                + Text.percent(Math.abs(times[0] / measured - 1))
                                                        : null);
    }

    /** Returns where the run of adjacent, complete steps from {@code first} ends. Runs are bounded, to bound memory. */
    private static int endOfRun(Ledger ledger, int first) {
        long calls = 0;
        for (int step = first; step < ledger.steps.length; step++) {
            for (int rank = 0; rank < ledger.ranks(); rank++) {
                if (!ledger.has(rank, step) || (step > first && !adjoins(ledger, rank, step))) {
                    return step;
                }
                calls += ledger.calls[rank][step];
            }
            if (calls > CALLS_PER_RUN) {
                return step + 1;
            }
        }
        return ledger.steps.length;
    }

    private static boolean adjoins(Ledger ledger, int rank, int step) {
        int window = ledger.window[rank][step];
        List<Step> windows = ledger.timelines.get(rank).windows;
        return window == ledger.window[rank][step - 1] + 1
                && windows.get(window).start() - windows.get(window - 1).end() < ledger.length[rank][step] / 50;
    }

    Optional<Duration> of(int suspect) {
        return suspect < priced ? saving(suspect + 1) : Optional.empty();
    }

    Optional<Duration> joint() {
        return saving(times.length - 1);
    }

    private Optional<Duration> saving(int fix) {
        return withheld.isPresent()
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(Math.round(Math.max(0, times[0] - times[fix]) / steps)));
    }
}
