package dev.rankscope.collectives;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What changed since a good run, on a typical rank. It shows a slowdown that all ranks share, which peers cannot. */
final class Comparison {
    private static final int SAMPLED_RANKS = 33;

    private record Part(String sort, String name) {}

    private record Change(Part part, double before, double now) {
        double cost() {
            return now - before;
        }
    }

    private static final Part OWN = new Part("total", "own time");

    private final List<Change> changes;
    private final Ledger ledger;
    private final Ledger baseline;

    Comparison(Ledger ledger, Ledger baseline) {
        this.ledger = ledger;
        this.baseline = baseline;
        Map<Part, Double> now = typical(ledger);
        Map<Part, Double> before = typical(baseline);
        changes = Sets.union(now.keySet(), before.keySet()).stream()
                .map(part -> new Change(part, before.getOrDefault(part, 0.0), now.getOrDefault(part, 0.0)))
                .sorted(Comparator.comparingDouble((Change change) -> -change.cost())
                        .thenComparing(change -> change.part.toString()))
                .toList();
    }

    private static Map<Part, Double> typical(Ledger ledger) {
        List<Map<Part, Double>> ranks = new ArrayList<>();
        for (int rank = 0; rank < ledger.ranks(); rank += (ledger.ranks() / SAMPLED_RANKS) | 1) {
            Map<Part, Double> parts = new HashMap<>(Map.of(OWN, Stats.trimmedMean(ledger.own[rank], 0.15)));
            ledger.perStep(rank, Compute::kernels, step -> true)
                    .forEach((name, time) -> parts.put(new Part("kernel", name), time));
            ledger.perStep(rank, Compute::host, step -> true)
                    .forEach((name, time) -> parts.put(new Part("host", name), time));
            parts.keySet().removeIf(part -> part.sort.equals("host") && Cause.isCommunication(part.name));
            Calls calls = ledger.matching.ranks.get(rank).calls();
            for (int call = 0; call < calls.size(); call++) {
                int row = ledger.matching.rowOf[rank][call];
                if (row >= 0) {
                    parts.merge(
                            new Part("transfer", calls.kind(call).type()),
                            (double) ledger.matching.shortest[row]
                                    / Math.max(
                                            1,
                                            ledger.timelines.get(rank).windows.size()),
                            Double::sum);
                }
            }
            ranks.add(parts);
        }
        return Maps.toMap(
                ranks.stream().flatMap(parts -> parts.keySet().stream()).iterator(),
                part -> Stats.median(ranks.stream()
                        .mapToDouble(parts -> parts.getOrDefault(part, 0.0))
                        .toArray()));
    }

    Table table() {
        return Table.of("baseline_changes", "Changes since the baseline, per step on a typical rank", changes)
                .column("kind", change -> change.part.sort)
                .column("name", change -> change.part.name)
                .duration("baselineNs", change -> Math.round(change.before))
                .duration("currentNs", change -> Math.round(change.now))
                .duration("changeNs", change -> Math.round(change.cost()))
                .build();
    }

    boolean isPossible() {
        return !Double.isNaN(ledger.stepTime() + baseline.stepTime());
    }

    String summary() {
        return isPossible()
                ? "A step takes " + Suspect.time(ledger.stepTime()) + ", against " + Suspect.time(baseline.stepTime())
                        + " in the baseline."
                : "The baseline cannot be compared: both runs need complete steps.";
    }

    /** Returns a finding if steps are slower, beyond their noise, by time that a typical rank spends itself or in transfers. */
    Optional<Finding> regression(double minimumShare) {
        double slower = ledger.stepTime() - baseline.stepTime();
        double common = changes.stream()
                .filter(change -> change.part.equals(OWN) || change.part.sort.equals("transfer"))
                .mapToDouble(Change::cost)
                .sum();
        double bar = Math.max(minimumShare * baseline.stepTime(), 3 * Math.hypot(error(ledger), error(baseline)));
        if (!(slower > bar
                && common
                        > minimumShare
                                * Stats.median(Stats.of(baseline.ranks(), rank -> Stats.mean(baseline.own[rank]))))) {
            return Optional.empty();
        }
        String grown = changes.stream()
                .filter(change -> !change.part.equals(OWN) && change.cost() > common / 20)
                .limit(3)
                .map(change -> change.part.sort + " " + Ascii.truncate(change.part.name, 70, "...") + " +"
                        + Suspect.time(change.cost()))
                .collect(Collectors.joining("; "));
        Finding finding = Suspect.finding(
                ledger,
                "regression",
                Lists.transform(ledger.matching.ranks, RankData::rank),
                step -> true,
                ledger.hasCompute && baseline.hasCompute,
                "Steps are " + Text.percent(slower / baseline.stepTime())
                        + " slower than in the baseline, and a typical rank shares the slowdown.",
                "Compare code, settings and drivers with the baseline's, starting at the top of table baseline_changes.");
        finding = grown.isEmpty() ? finding : finding.withEvidence("What grew, per step: " + grown + ".");
        return Optional.of(finding.withDetail("changeNsPerStep", Math.round(slower)));
    }

    private static double error(Ledger ledger) {
        double[] steps = Stats.sorted(Stats.of(
                ledger.steps.length,
                step -> Stats.median(Stats.of(ledger.ranks(), rank -> ledger.length[rank][step]))));
        double middle = Stats.median(steps);
        return Stats.MAD_TO_SIGMA
                * Stats.median(Stats.of(steps.length, step -> Math.abs(steps[step] - middle)))
                / Math.sqrt(steps.length);
    }
}
