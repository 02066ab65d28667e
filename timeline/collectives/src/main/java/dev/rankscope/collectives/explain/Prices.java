package dev.rankscope.collectives.explain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.rankscope.collectives.detect.Outcome;
import dev.rankscope.collectives.detect.Suspect;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.collectives.whatif.Savings;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What each suspect costs per step, and all of them together. Immutable. */
final class Prices {
    /** Each replay is linear in the calls, so only the largest suspects get one of their own. */
    private static final int MOST_REPLAYS = 12;

    private final ImmutableList<Suspect> suspects;
    private final Optional<Savings> savings;
    private final boolean kernelless;
    private final boolean guessed;

    /** Takes the suspects by falling delay. */
    Prices(Workers workers, StepTimes times, ImmutableList<Suspect> suspects, Outcome outcome) {
        this.suspects = suspects;
        guessed = times.job().topology().depth() == 0
                && times.job().ranks().stream()
                        .anyMatch(rank -> rank.calls().kinds().stream()
                                .anyMatch(kind -> kind.group().isEmpty()));
        kernelless = times.job().ranks().stream().anyMatch(rank -> rank.kernellessCalls() > 0);
        if (suspects.isEmpty()
                || kernelless
                || suspects.stream().anyMatch(suspect -> suspect.fix().isEmpty())) {
            savings = Optional.empty();
            return;
        }
        List<Intervention> changes = Lists.newArrayList(Intervention.NONE);
        suspects.stream()
                .limit(MOST_REPLAYS)
                .forEach(suspect -> changes.add(fixing(List.of(suspect), suspect.isCulprit(), outcome)));
        if (suspects.size() > 1) {
            changes.add(fixing(suspects, true, outcome));
        }
        savings = Optional.of(
                new Savings(workers, times, changes, suspects.stream().allMatch(suspect -> isSteady(suspect, times))));
    }

    private static Intervention fixing(List<Suspect> fixed, boolean withInherited, Outcome outcome) {
        List<Intervention> parts = Lists.newArrayList(withInherited ? outcome.inherited() : Intervention.NONE);
        fixed.forEach(suspect -> parts.add(suspect.fix().orElseThrow()));
        return Intervention.of(parts);
    }

    private static boolean isSteady(Suspect suspect, StepTimes times) {
        return suspect.kind() != FindingKind.STALL
                && suspect.kind() != FindingKind.DATA_IMBALANCE
                && suspect.steps().length() >= times.completeSteps();
    }

    private Optional<Savings> believed() {
        return savings.filter(replay -> replay.flaw().isEmpty() && !isImplausible(replay));
    }

    /** Returns why there are suspects but no savings. */
    Optional<String> withheld() {
        if (savings.isEmpty()) {
            return Optional.of(
                            kernelless
                                    ? "some calls launched no kernel, and cannot be replayed"
                                    : "it is not known how long the absent rank holds up the others")
                    .filter(reason -> !suspects.isEmpty());
        }
        if (savings.get().flaw().isEmpty() && isImplausible(savings.get())) {
            return Optional.of("the calls name no group, and those that were inferred do not explain the waiting");
        }
        return savings.get().flaw().map(flaw -> switch (flaw) {
            case NO_COMPLETE_STEP -> "no step is complete on every rank";
            case UNKNOWN_PARTNERS -> "ranks wait in calls whose other end is not known";
            case OUT_OF_ORDER -> "the matched calls cannot be replayed in order";
            case MISSES_MEASURED_TIME ->
                "a replay with nothing changed misses the measured time by "
                        + Text.percent(savings.get().miss());
        });
    }

    /** Returns the step time in the steps that the savings are about. */
    Optional<Double> stepTime() {
        return believed().map(Savings::stepTime);
    }

    Optional<Duration> alone(int suspect) {
        return suspect < MOST_REPLAYS ? saving(suspect + 1) : Optional.empty();
    }

    Optional<Duration> joint() {
        // Fixes can get in each other's way in a replay, but one can always apply just the best of them.
        return IntStream.rangeClosed(1, jointChange())
                .mapToObj(this::saving)
                .flatMap(Optional::stream)
                .max(Comparator.naturalOrder());
    }

    private Optional<Duration> saving(int change) {
        return believed().map(replay -> Duration.ofNanos(Math.round(replay.of(change))));
    }

    /** Where groups or partners are guessed, waiting can pass for transfer, and the replay then finds no gain in a clear fault. */
    private boolean isImplausible(Savings replay) {
        Suspect worst = suspects.get(0);
        return guessed
                && (worst.isCulprit() || worst.kind() == FindingKind.STALL)
                && replay.of(jointChange()) < Thresholds.PLAUSIBLE_SAVING * worst.delay();
    }

    private int jointChange() {
        return suspects.size() == 1 ? 1 : Math.min(suspects.size(), MOST_REPLAYS) + 1;
    }
}
