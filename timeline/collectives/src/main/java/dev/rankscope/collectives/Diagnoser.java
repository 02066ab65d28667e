package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;

/** Runs the detectors on a profile, prices what they find, and comes to a verdict. */
final class Diagnoser {
    /** Stalls that cost less than this share of a step leave a run healthy. */
    private static final double COSTLY_STALLS = 0.05;

    /** A run in which a slowdown of this size would not show cannot be called healthy. */
    private static final double BLIND = 0.3;

    private final AnalysisContext context;
    private final Scope scope;
    private final double minimumShare;
    private final Ledger ledger;
    private final List<PeerGroup> groups;
    private final Stragglers stragglers;
    private final Fabric fabric;
    private final List<Suspect> suspects = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private final Set<Integer> unjudged = new TreeSet<>();
    private double detectable;

    Diagnoser(AnalysisContext context, Scope scope, double minimumShare) {
        this.context = context;
        this.scope = scope;
        this.minimumShare = minimumShare;
        ledger = ledgerOf(context, scope);
        List<Peers> peers = Peers.in(ledger);
        groups = context.workers().map(peers.size(), i -> new PeerGroup(ledger, peers.get(i), minimumShare));
        stragglers = new Stragglers(ledger, groups);
        suspects.addAll(stragglers.suspects);
        Imbalance.ofStages(ledger, groups).ifPresent(suspects::add);
        Imbalance.ofData(ledger, groups).ifPresent(suspects::add);
        fabric = new Fabric(
                ledger,
                groups,
                suspects.stream()
                        .filter(Suspect::isCulprit)
                        .mapToDouble(Suspect::delay)
                        .max()
                        .orElse(0));
        suspects.addAll(fabric.suspects);
        suspects.sort(Comparator.comparingDouble(suspect -> -suspect.delay()));
        measureSensitivity();
    }

    private static Ledger ledgerOf(AnalysisContext context, Scope scope) {
        context.load(SlowRanks.NEEDS);
        return new Ledger(context, Matching.of(context), scope);
    }

    private Comparison compareWith(Profile baseline) {
        Ledger good = ledgerOf(context.on(baseline), Scope.ALL);
        Peers.in(good); // Discards its incomplete steps.
        return new Comparison(ledger, good);
    }

    Diagnosis diagnose(Optional<Profile> baseline) {
        Optional<Savings> savings = suspects.isEmpty()
                ? Optional.empty()
                : Optional.of(new Savings(context, ledger, suspects, stragglers.hiddenWaits, fabric.inherited));
        WaitGraph graph = new WaitGraph(context, ledger, scope);
        List<WaitGraph.Edge> edges = price(savings, graph);
        Optional<Comparison> comparison = baseline.map(this::compareWith);
        comparison.flatMap(changes -> changes.regression(minimumShare)).ifPresent(finding -> findings.add(0, finding));

        double stepTime = savings.filter(priced -> priced.withheld.isEmpty())
                .map(priced -> priced.stepTime)
                .orElse(ledger.stepTime());
        Optional<Duration> joint = savings.flatMap(Savings::joint);
        ImmutableSortedSet<Integer> culprits = ImmutableSortedSet.copyOf(suspects.stream()
                .filter(Suspect::isCulprit)
                .flatMap(suspect -> suspect.finding().ranks().stream())
                .iterator());
        boolean problems = findings.stream().anyMatch(finding -> !finding.kind().equals(Suspect.STALL))
                || (!suspects.isEmpty()
                        && joint.map(saved -> (double) saved.toNanos())
                                        .orElse(suspects.get(0).delay())
                                > COSTLY_STALLS * stepTime);
        Optional<String> doubt = doubt().or(() -> comparison
                .filter(changes -> !changes.isPossible())
                .map(changes -> "the baseline has no complete step"));
        String summary = problems
                ? headline(culprits) + cost(joint, stepTime)
                : doubt.map(reason -> "Cannot tell: " + reason + ".")
                        .orElseGet(() ->
                                "No rank is slow" + (findings.isEmpty() ? "" : ", apart from stalls that cost little")
                                        + ". A lasting slowdown of " + Text.percent(detectable)
                                        + " on any rank would have shown.");

        Result.Builder result = Result.builder(summary
                        + comparison.map(changes -> " " + changes.summary()).orElse(""))
                .verdict(problems ? Verdict.PROBLEMS : doubt.isPresent() ? Verdict.INCONCLUSIVE : Verdict.HEALTHY)
                .findings(findings)
                .warnings(ledger.matching.warnings)
                .warnings(ledger.warnings)
                .inputs(ledger.matching.loaded.inputs())
                .inputs(baseline.map(
                                good -> Matching.of(context.on(good)).loaded.inputs())
                        .orElse(ImmutableSet.of()))
                .warnings(savings
                        .flatMap(priced -> priced.withheld)
                        .map(reason -> "Savings are withheld, since " + reason + ".")
                        .stream()
                        .toList())
                .warnings(baseline.stream()
                        .flatMap(good -> Matching.of(context.on(good)).warnings.stream())
                        .map(warning -> "Baseline: " + warning)
                        .toList());

        RankBreakdown.addTo(result, ledger, groups);
        comparison.ifPresent(changes -> result.table(changes.table()));
        if (!edges.isEmpty()) {
            result.chart(graph.chart(
                    edges,
                    suspects.stream()
                            .flatMap(suspect -> suspect.sources().stream())
                            .collect(toImmutableSet())));
        }
        var figures = new Diagnosis.Figures(
                Double.isNaN(stepTime) ? Optional.empty() : Optional.of(Duration.ofNanos(Math.round(stepTime))),
                joint,
                unjudged.isEmpty() ? OptionalDouble.of(detectable) : OptionalDouble.empty());
        return new Diagnosis(result.table(figures.table()), culprits, figures);
    }

    /** Turns the suspects into findings with savings and victims, and returns the edges to draw. */
    private List<WaitGraph.Edge> price(Optional<Savings> savings, WaitGraph graph) {
        List<WaitGraph.Edge> all = new ArrayList<>();
        Map<Finding, Double> costs = new LinkedHashMap<>();
        for (int i = 0; i < suspects.size(); i++) {
            Suspect suspect = suspects.get(i);
            List<WaitGraph.Edge> edges = graph.spread(suspect.sources(), suspect.delay());
            Set<Integer> victims = ledger.matching.global(Lists.transform(edges, WaitGraph.Edge::waiter));
            List<Communicator> through =
                    edges.stream().map(WaitGraph.Edge::group).distinct().toList();
            Finding finding = suspect.finding()
                    .withDetail("victims", victims)
                    .withDetail("through", Lists.transform(through, group -> group.name));
            if (!victims.isEmpty()) {
                finding = finding.withEvidence("It holds up " + Text.numbered("rank", victims) + ", through group "
                        + Text.some(Lists.transform(through, Communicator::label)) + ".");
            }
            Optional<Duration> saved = savings.orElseThrow().of(i);
            // Equal culprits each save nothing alone, so a part of the delay itself keeps them ahead of small findings.
            costs.put(
                    saved.isPresent() ? finding.withSaving(saved.get()) : finding,
                    Math.max(
                            saved.map(Duration::toNanos).orElse(0L).doubleValue(),
                            suspect.isCulprit() || saved.isEmpty() ? suspect.delay() / 4 : 0));
            all.addAll(edges);
        }
        costs.entrySet().stream()
                .sorted(Map.Entry.<Finding, Double>comparingByValue().reversed())
                .forEachOrdered(entry -> findings.add(entry.getKey()));
        return suspects.isEmpty() ? graph.heaviest() : all;
    }

    private void measureSensitivity() {
        List<PeerGroup> stages = Imbalance.stages(groups);
        for (PeerGroup group : groups) {
            for (int peer = 0; peer < group.size(); peer++) {
                double share = group.size() == 1 && stages.contains(group)
                        ? Imbalance.STAGE_SHARE
                        : group.busy.threshold(peer, group.floor, group.caution()) / group.busy.level;
                if (Double.isFinite(share)) {
                    detectable = Math.max(detectable, share);
                } else {
                    unjudged.add(group.rank(peer));
                }
            }
        }
    }

    /** Returns why a run without findings still cannot be called healthy. */
    private Optional<String> doubt() {
        Set<Integer> unseen = Sets.difference(ledger.matching.loaded.absent(), fabric.cleared.keySet());
        String reason = null;
        if (ledger.ranks() < 2) {
            reason = "there is only one rank; profile at least two of the job";
        } else if (ledger.matching.ranks.stream().allMatch(rank -> rank.calls().size() == 0)) {
            reason = "the profile has no communication calls; record device activity too";
        } else if (ledger.steps.length < 2) {
            reason = (scope.equals(Scope.ALL) ? "the profile has " : "the chosen range has ")
                    + Text.count(ledger.steps.length, "step")
                    + ", and it takes two, better ten, to tell a slow rank from chance";
        } else if (!unjudged.isEmpty()) {
            reason = "nothing can be compared with " + Text.numbered("rank", ledger.matching.global(unjudged))
                    + ", for lack of a peer or of two complete steps";
        } else if (detectable > BLIND) {
            reason = "steps vary so much that only a slowdown of " + Text.percent(detectable)
                    + " would show; profile more of them";
        } else if (!unseen.isEmpty()) {
            reason = "no captured rank is slow, but all may be waiting for " + Text.numbered("rank", unseen)
                    + ", which the profile lacks";
        }
        return Optional.ofNullable(reason);
    }

    private String headline(Set<Integer> culprits) {
        if (!culprits.isEmpty()) {
            return culprits.size() + " of " + ledger.ranks() + " ranks " + (culprits.size() == 1 ? "is" : "are")
                    + " slow: " + Text.numbered("rank", culprits) + ".";
        }
        return findings.get(0).summary();
    }

    private String cost(Optional<Duration> joint, double stepTime) {
        return joint.map(saved -> " Fixing " + (suspects.size() == 1 ? "it" : "all " + suspects.size() + " findings")
                        + " saves " + Text.duration(saved.toNanos()) + " of a " + Suspect.time(stepTime) + " step ("
                        + Text.percent(saved.toNanos() / stepTime) + ").")
                .orElse("");
    }
}
