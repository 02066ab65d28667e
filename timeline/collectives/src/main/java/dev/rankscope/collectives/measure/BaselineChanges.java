package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.internal.CommunicationNames;
import dev.rankscope.core.internal.Differences;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What changed since a good run, on a typical rank. It shows a slowdown that all ranks share, which peers cannot. Immutable. */
public final class BaselineChanges {
    private static final int SAMPLED_RANKS = 33;

    /** A rank's whole own time. */
    public static final Part OWN = new Part("total", "own time");

    private static final String TRANSFER = "transfer";

    private final StepTimes current;
    private final StepTimes baseline;
    private final ImmutableList<Differences.Change<Part>> changes;

    /** A part of a step: {@code sort} is {@code total}, {@code kernel}, {@code host} or {@code transfer}. */
    public record Part(String sort, String name) {}

    BaselineChanges(StepTimes current, StepTimes baseline) {
        this.current = current;
        this.baseline = baseline;
        changes = Differences.between(sample(baseline), sample(current));
    }

    private static List<Map<Part, Differences.Usage>> sample(StepTimes times) {
        List<Map<Part, Differences.Usage>> ranks = new ArrayList<>();
        for (int rank = 0; rank < times.ranks(); rank += (times.ranks() / SAMPLED_RANKS) | 1) {
            Map<Part, Differences.Usage> parts = new HashMap<>(Map.of(
                    OWN,
                    new Differences.Usage(1, Samples.trimmedMean(times.row(Measure.OWN, rank), Thresholds.STEP_TRIM))));
            times.perStep(rank, Compute::kernels, step -> true)
                    .forEach((name, time) -> parts.put(new Part("kernel", name), time));
            Maps.filterKeys(
                            times.perStep(rank, Compute::host, step -> true),
                            name -> !CommunicationNames.isHostSlice(name))
                    .forEach((name, time) -> parts.put(new Part("host", name), time));
            addTransfers(times, rank, parts);
            ranks.add(parts);
        }
        return ranks;
    }

    /** Transfers come from the same steps as every other part. */
    private static void addTransfers(StepTimes times, int rank, Map<Part, Differences.Usage> parts) {
        RankTimeline timeline = times.timeline(rank);
        int[] steps = IntStream.range(0, times.steps())
                .filter(step -> times.has(rank, step))
                .toArray();
        for (int step : steps) {
            Step window = times.window(rank, step);
            for (int call = timeline.firstCall(window.start()), end = timeline.firstCall(window.end());
                    call < end;
                    call++) {
                long transfer = times.job().transferOf(rank, call);
                if (transfer >= 0) {
                    parts.merge(
                            new Part(TRANSFER, timeline.calls().kind(call).type()),
                            new Differences.Usage(1.0 / steps.length, (double) transfer / steps.length),
                            Differences.Usage::plus);
                }
            }
        }
    }

    public StepTimes baseline() {
        return baseline;
    }

    /** Returns the parts by what they add to a step, the most first. */
    public ImmutableList<Differences.Change<Part>> changes() {
        return changes;
    }

    /** Returns whether both runs have complete steps. */
    public boolean isPossible() {
        return !Double.isNaN(current.stepTime() + baseline.stepTime());
    }

    /** Returns the growth of what a typical rank spends itself or in transfers, as opposed to waiting. */
    public double sharedGrowth() {
        return changes.stream()
                .filter(change ->
                        change.name().equals(OWN) || change.name().sort.equals(TRANSFER))
                .mapToDouble(Differences.Change::growth)
                .sum();
    }

    /** Returns the standard error of the difference in step time. */
    public double error() {
        return Math.hypot(error(current), error(baseline));
    }

    private static double error(StepTimes times) {
        double[] steps = Samples.sorted(Samples.of(
                times.steps(),
                step -> Samples.median(Samples.of(times.ranks(), rank -> times.at(Measure.LENGTH, rank, step)))));
        double middle = Samples.median(steps);
        return Samples.MAD_TO_SIGMA
                * Samples.median(Samples.of(steps.length, step -> Math.abs(steps[step] - middle)))
                / Math.sqrt(steps.length);
    }

    /** Returns whether both runs have the same ranks in the same stages, and show the same of them. */
    public boolean hasSameRanks() {
        return current.recorded() == baseline.recorded()
                && current.ranks() == baseline.ranks()
                && IntStream.range(0, current.ranks())
                        .allMatch(rank -> current.job().rank(rank).rank()
                                        == baseline.job().rank(rank).rank()
                                && current.job().topology().stage(rank)
                                        == baseline.job().topology().stage(rank));
    }
}
