package dev.rankscope.benchmarks;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Verdict;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Diagnoses simulated clusters whose truth is known, with the vote beside it. Arguments: first seed, clusters per scenario, most ranks, a pattern for scenarios. */
public final class Accuracy {
    /** {@code savingError} is relative to a rerun without the fault; NaN where no saving is due or given. */
    private record Trial(
            boolean exact,
            boolean healthy,
            boolean voteExact,
            boolean savingDue,
            double savingError,
            String description) {}

    private Accuracy() {}

    /** Prints each miss on standard error, and the table on standard output. */
    public static void main(String[] args) {
        long firstSeed = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000;
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 100;
        int maxRanks = args.length > 2 ? Integer.parseInt(args[2]) : 512;
        System.out.println(
                "| Scenario | Clusters | Exact | Called healthy | Vote exact | Savings given | Within 15% |\n|---|--:|--:|--:|--:|--:|--:|");
        List<Trial> all = new ArrayList<>();
        for (Scenario scenario : Arrays.stream(Scenario.values())
                .filter(each -> args.length < 4 || each.name().matches(args[3]))
                .toList()) {
            List<Trial> trials = LongStream.range(firstSeed, firstSeed + count)
                    .parallel()
                    .mapToObj(seed -> trial(scenario, scenario.cluster(seed, maxRanks)))
                    .toList();
            trials.stream()
                    .filter(trial -> !trial.exact || trial.savingError > 0.15)
                    .forEach(trial ->
                            System.err.println(scenario + (trial.exact ? " saving: " : " miss: ") + trial.description));
            print(scenario.label, trials);
            all.addAll(trials);
        }
        print("**all**", all);
    }

    private static Trial trial(Scenario scenario, Cluster cluster) {
        Simulation truth = cluster.simulate();
        SlowRanks query = SlowRanks.in(truth.profile());
        Diagnosis diagnosis = query.diagnose();
        Set<Integer> captured = Sets.difference(truth.slowRanks(), truth.missingRanks());
        boolean experts = scenario == Scenario.GPU_EXPERTS || scenario == Scenario.GPU_EXPERTS_AND_SLOW;
        boolean exact = diagnosis.culprits().equals(captured)
                && named(diagnosis, "absent-rank").equals(Sets.intersection(truth.slowRanks(), truth.missingRanks()))
                && named(diagnosis, "slow-link").equals(truth.slowLinkRanks())
                && named(diagnosis, "stage-imbalance").equals(truth.heavyStageRanks())
                && diagnosis.findings("data-imbalance").isEmpty() != (scenario == Scenario.VARYING_LENGTHS)
                && diagnosis.findings("expert-imbalance").isEmpty() != experts
                && diagnosis.findings("unexplained-wait").isEmpty();
        // The vote is told how many culprits to name; in a run without one it should name nobody.
        Set<Integer> voted = query.vote()
                .table("rank_stats")
                .rows()
                .filter(row -> row.getLong("slowAffectCount") > 0)
                .limit(Math.max(1, captured.size()))
                .map(row -> (int) row.getLong("rankId"))
                .collect(toImmutableSet());

        // An imbalance is mended by spreading work, which no rerun here does.
        boolean due = experts
                || !truth.slowRanks().isEmpty()
                || !truth.slowLinkRanks().isEmpty();
        long saved = due
                ? truth.stepTime()
                        .minus(cluster.withoutFaults().simulate().stepTime())
                        .toNanos()
                : 0;
        double error = diagnosis
                .jointSaving()
                .filter(given -> due)
                .map(given -> Math.abs(given.toNanos() - saved)
                        / Math.max((double) saved, 0.01 * truth.stepTime().toNanos()))
                .orElse(Double.NaN);
        return new Trial(
                exact,
                diagnosis.verdict().orElseThrow() == Verdict.HEALTHY,
                voted.equals(captured),
                due,
                error,
                cluster + "; truly saves " + Duration.ofNanos(saved).toNanos() / 1000 + " us; " + diagnosis.summary()
                        + " " + Lists.transform(diagnosis.findings(), finding -> finding.kind() + finding.ranks()));
    }

    private static Set<Integer> named(Diagnosis diagnosis, String kind) {
        return diagnosis.findings(kind).stream()
                .flatMap(finding -> finding.ranks().stream())
                .collect(toImmutableSet());
    }

    private static void print(String label, List<Trial> trials) {
        List<Trial> due = trials.stream().filter(Trial::savingDue).toList();
        List<Trial> given =
                due.stream().filter(trial -> !Double.isNaN(trial.savingError)).toList();
        System.out.println(String.join(
                        " | ",
                        "| " + label,
                        "" + trials.size(),
                        share(trials, Trial::exact),
                        share(trials, Trial::healthy),
                        share(trials, Trial::voteExact),
                        share(due, given::contains),
                        share(given, trial -> trial.savingError <= 0.15))
                + " |");
    }

    private static String share(List<Trial> trials, Predicate<Trial> test) {
        return trials.isEmpty()
                ? ""
                : String.format(
                        Locale.ROOT,
                        "%.1f%%",
                        100.0 * trials.stream().filter(test).count() / trials.size());
    }
}
