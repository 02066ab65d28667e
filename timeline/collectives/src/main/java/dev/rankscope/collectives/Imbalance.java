package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.rankscope.core.Finding;
import dev.rankscope.core.internal.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds work that is shared out unevenly, where no machine is at fault. */
final class Imbalance {
    /** Stages differ a little by design, so only a larger gap counts. */
    static final double STAGE_SHARE = 0.08;

    private Imbalance() {}

    /** Returns the groups that stand for the pipeline's stages, if at least two can be compared. */
    static List<PeerGroup> stages(List<PeerGroup> groups) {
        List<PeerGroup> stages = groups.stream()
                .filter(group -> group.peers.stage() >= 0 && Stats.sorted(group.busy.normal).length >= 2)
                .toList();
        return stages.stream().map(group -> group.peers.stage()).distinct().count() >= 2 ? stages : List.of();
    }

    static Optional<Suspect> ofStages(Ledger ledger, List<PeerGroup> groups) {
        List<PeerGroup> stages = stages(groups);
        double[] usual = Stats.of(
                ledger.steps.length,
                step -> Stats.quantile(Stats.of(stages.size(), stage -> stages.get(stage).busy.normal[step]), 0.5));
        ToDoubleFunction<PeerGroup> excess =
                stage -> Stats.quantile(Stats.of(usual.length, step -> stage.busy.normal[step] / usual[step] - 1), 0.5);
        List<PeerGroup> heavy = stages.stream()
                .filter(stage -> excess.applyAsDouble(stage) > STAGE_SHARE
                        && Stats.quantile(
                                        Stats.of(usual.length, step -> stage.busy.normal[step] / usual[step] - 1), 0.2)
                                > STAGE_SHARE / 2)
                .toList();
        if (heavy.isEmpty()) {
            return Optional.empty();
        }
        double even = Stats.mean(
                stages.stream().mapToDouble(stage -> stage.busy.level).toArray());
        Fix fix = new Fix();
        for (PeerGroup stage : stages) {
            double factor = even / stage.busy.level;
            stage.peers
                    .ranks()
                    .forEach(rank -> IntStream.range(0, usual.length)
                            .forEach(step ->
                                    fix.scale(rank, usual.length, step, factor, stage.hasKernels() ? 1 : factor)));
        }
        PeerGroup worst = Collections.max(heavy, Comparator.comparingDouble(excess));
        Set<Integer> positions =
                heavy.stream().flatMap(stage -> stage.peers.ranks().stream()).collect(toImmutableSet());
        Set<Integer> ranks = ledger.matching.global(positions);
        Finding finding = Suspect.finding(
                        ledger,
                        "stage-imbalance",
                        ranks,
                        step -> !Double.isNaN(usual[step]),
                        ledger.hasCompute,
                        "Pipeline "
                                + Text.numbered(
                                        "stage",
                                        heavy.stream()
                                                .map(stage -> stage.peers.stage())
                                                .distinct()
                                                .toList())
                                + " (" + Text.numbered("rank", ranks) + ") "
                                + (heavy.size() == 1 ? "works " : "work up to ")
                                + Text.percent(excess.applyAsDouble(worst)) + " longer than a usual stage.",
                        "Move layers from it to lighter stages. The saving assumes the same work, evenly spread.")
                .withEvidence("Work per step, by stage: "
                        + stages.stream()
                                .limit(16)
                                .map(stage -> Suspect.time(stage.busy.level))
                                .collect(Collectors.joining(", "))
                        + ".");
        if (worst.peers.ranks().stream()
                                .map(rank ->
                                        ledger.matching.ranks.get(rank).origin().hostId())
                                .distinct()
                                .count()
                        == 1
                && (worst.size() == 1
                        || ledger.matching.ranks.stream()
                                        .map(rank -> rank.origin().hostId())
                                        .distinct()
                                        .count()
                                > 1)) {
            finding = finding.withEvidence(
                    "The stage has no replica elsewhere, so a slow machine would look the same; a baseline run tells them apart.");
        }
        return Optional.of(new Suspect(finding, fix, worst.busy.level - even, positions));
    }

    static Optional<Suspect> ofData(Ledger ledger, List<PeerGroup> groups) {
        List<PeerGroup> varying = groups.stream()
                .filter(group -> group.workVaries && group.busy.noise > 0.05 * group.busy.level)
                .toList();
        if (varying.isEmpty()) {
            return Optional.empty();
        }
        Fix fix = new Fix();
        double delay = 0;
        for (PeerGroup group : groups.stream().filter(group -> group.size() > 1).toList()) {
            double[][] work = group.hasKernels() ? ledger.busy : ledger.own;
            double lost = 0;
            for (int step = 0; step < ledger.steps.length; step++) {
                int at = step;
                double[] column = Stats.of(group.size(), peer -> work[group.rank(peer)][at]);
                double mean = Stats.mean(column);
                lost += Double.isNaN(mean) ? 0 : Stats.quantile(column, 1) - mean;
                for (int peer = 0; peer < column.length; peer++) {
                    fix.scale(
                            group.rank(peer),
                            ledger.steps.length,
                            step,
                            mean / column[peer],
                            group.hasKernels() ? 1 : mean / column[peer]);
                }
            }
            delay = Math.max(delay, lost / ledger.steps.length);
        }
        Set<Integer> ranks = ledger.matching.global(
                varying.stream().flatMap(group -> group.peers.ranks().stream()).toList());
        Finding finding = Suspect.finding(
                ledger,
                "data-imbalance",
                ranks,
                step -> true,
                ledger.hasCompute,
                "Work varies by " + Text.percent(varying.get(0).busy.noise / varying.get(0).busy.level)
                        + " from rank to rank, and the laggard changes from step to step.",
                "Balance tokens across ranks, by packing sequences or batching them by length. No machine is at fault.");
        return Optional.of(new Suspect(
                finding.withEvidence("A step's busiest rank works " + Suspect.time(delay) + " longer than the mean."),
                fix,
                delay,
                Set.of()));
    }
}
