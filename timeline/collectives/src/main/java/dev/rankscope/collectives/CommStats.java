package dev.rankscope.collectives;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * How communication time is spread. Immutable: each filter returns a new query, and each verb does the work.
 *
 * <pre>{@code
 * CommStats.of(profile).steps(10, 20).types("allReduce").byRank()
 * }</pre>
 *
 * <p>Durations include waiting. Filters choose which calls are counted, and never change what they are matched with.
 */
public final class CommStats {
    private static final int TOP = 15;

    private final Profile profile;
    private final Scope scope;

    private CommStats(Profile profile, Scope scope) {
        this.profile = profile;
        this.scope = scope;
    }

    /** Starts a query on all calls of a profile. */
    public static CommStats of(Profile profile) {
        return new CommStats(profile, Scope.ALL);
    }

    /** Keeps the calls launched in these steps, both included. */
    public CommStats steps(int first, int last) {
        return new CommStats(profile, scope.steps(first, last));
    }

    /** Keeps the calls of these ranks. */
    public CommStats ranks(int... ranks) {
        return new CommStats(profile, scope.ranks(ranks));
    }

    /** Keeps the calls in these groups, given by name or by role. */
    public CommStats groups(String... groups) {
        return new CommStats(profile, scope.groups(groups));
    }

    /** Keeps the calls of these types, in any usual spelling. */
    public CommStats types(String... types) {
        return new CommStats(profile, scope.types(types));
    }

    /** Returns statistics for each operation type, as table {@code comm_by_type}. */
    public Breakdown<String> byType() {
        return AnalysisContext.run(profile, context -> byType(context, tallies(context)));
    }

    private Breakdown<String> byType(AnalysisContext context, List<List<Tally>> tallies) {
        return by(context, "type", "type", tallies, tally -> tally.type);
    }

    /** Returns statistics for each rank, as table {@code comm_by_rank}. */
    public Breakdown<Integer> byRank() {
        return AnalysisContext.run(profile, context -> byRank(context, tallies(context)));
    }

    private Breakdown<Integer> byRank(AnalysisContext context, List<List<Tally>> tallies) {
        return by(context, "rank", "rankId", tallies, tally -> tally.rank);
    }

    /** Returns statistics for each group name, as table {@code comm_by_group}. */
    public Breakdown<String> byGroup() {
        return AnalysisContext.run(profile, context -> byGroup(context, tallies(context)));
    }

    private Breakdown<String> byGroup(AnalysisContext context, List<List<Tally>> tallies) {
        return by(context, "group", "group", tallies, tally -> tally.group);
    }

    /** Returns statistics for each step, as table {@code comm_by_step}. Calls outside all steps are under -1. */
    public Breakdown<Integer> byStep() {
        return AnalysisContext.run(profile, context -> byStep(context, tallies(context)));
    }

    private Breakdown<Integer> byStep(AnalysisContext context, List<List<Tally>> tallies) {
        return by(context, "step", "step", tallies, tally -> tally.step);
    }

    /** Returns the matched collectives with the longest mean duration, as table {@code top_ops}. */
    public Result top(int count) {
        checkArgument(count > 0, "count must be positive: %s", count);
        return AnalysisContext.run(profile, context -> top(context, count));
    }

    private Result top(AnalysisContext context, int count) {
        Matching matching = Matching.of(context);
        return Result.builder("The longest collectives, by mean duration.")
                .table(TopOperations.table(context, matching, scope, count))
                .warnings(matching.warnings)
                .inputs(matching.loaded.inputs())
                .build();
    }

    /** Returns each rank's waiting, as table {@code rank_wait} and as a heat map by step. */
    public Result waits() {
        return AnalysisContext.run(profile, this::waits);
    }

    private Result waits(AnalysisContext context) {
        Matching matching = Matching.of(context);
        Waits waits = new Waits(matching, scope, tallies(context));
        return waits.addTo(Result.builder(waits.summary()))
                .warnings(matching.warnings)
                .inputs(matching.loaded.inputs())
                .build();
    }

    /** Returns the bandwidth between ranks, as table {@code link_bandwidth} and a heat map. Only Ascend records it, and filters do not apply. */
    public Result links() {
        return AnalysisContext.run(profile, this::links);
    }

    private Result links(AnalysisContext context) {
        Matching matching = Matching.of(context);
        Bandwidth bandwidth = new Bandwidth(matching);
        return bandwidth
                .addTo(Result.builder(
                        "The profile has the bandwidth of " + Text.count(bandwidth.pairs.size(), "link") + "."))
                .warnings(matching.warnings)
                .inputs(matching.loaded.inputs())
                .build();
    }

    /** Returns all of the above in one result. */
    public Result summarize() {
        return AnalysisContext.run(profile, this::summarize);
    }

    private Result summarize(AnalysisContext context) {
        Matching matching = Matching.of(context);
        List<List<Tally>> tallies = tallies(context);
        Waits waits = new Waits(matching, scope, tallies);
        List<Result> parts = List.of(
                byType(context, tallies),
                byRank(context, tallies),
                byGroup(context, tallies),
                byStep(context, tallies),
                top(context, TOP));
        Result.Builder all = Result.builder(parts.get(0).summary() + " " + waits.summary())
                .warnings(matching.warnings)
                .inputs(matching.loaded.inputs());
        parts.forEach(part -> part.tables().forEach(all::table));
        return new Bandwidth(matching).addTo(waits.addTo(all)).build();
    }

    private List<List<Tally>> tallies(AnalysisContext context) {
        Matching matching = Matching.of(context);
        return context.workers().map(matching.ranks.size(), rank -> Tally.of(matching, rank, scope));
    }

    private <K extends Comparable<K>> ImmutableSortedMap<K, CallStats> sums(
            AnalysisContext context, List<List<Tally>> tallies, Function<Tally, K> key) {
        Map<K, List<Tally>> byKey = new HashMap<>();
        for (List<Tally> ofRank : tallies) {
            for (Tally tally : ofRank) {
                byKey.computeIfAbsent(key.apply(tally), unseen -> new ArrayList<>())
                        .add(tally);
            }
        }
        List<Map.Entry<K, List<Tally>>> parts = List.copyOf(byKey.entrySet());
        return ImmutableSortedMap.copyOf(context.workers()
                .map(
                        parts.size(),
                        i -> Map.entry(
                                parts.get(i).getKey(), Tally.sum(parts.get(i).getValue()))));
    }

    private <K extends Comparable<K>> Breakdown<K> by(
            AnalysisContext context, String noun, String column, List<List<Tally>> tallies, Function<Tally, K> key) {
        Matching matching = Matching.of(context);
        ImmutableSortedMap<K, CallStats> stats = sums(context, tallies, key);
        Table.Builder<Map.Entry<K, CallStats>> table = Table.of(
                        "comm_by_" + noun,
                        "Communication time by " + noun,
                        stats.entrySet().asList())
                .column(column, Map.Entry::getKey);
        table.summary(entry -> entry.getValue().durations())
                .duration(
                        "waitNs",
                        entry -> entry.getValue().matched() == 0
                                ? null
                                : entry.getValue().waiting().toNanos())
                .duration(
                        "transferNs",
                        entry -> entry.getValue().matched() == 0
                                ? null
                                : entry.getValue().transfer().toNanos())
                .column(
                        "bytes",
                        entry -> entry.getValue().bytes().isEmpty()
                                ? null
                                : entry.getValue().bytes().getAsLong())
                .column("gbPerS", entry -> entry.getValue().bytesPerSecond().orElse(Double.NaN) / 1e9);
        long calls = stats.values().stream()
                .mapToLong(each -> each.durations().count())
                .sum();
        double total = stats.values().stream()
                .mapToDouble(each -> (double) each.durations().sum())
                .sum();
        String summary = stats.entrySet().stream()
                .max(Comparator.comparingLong(
                        entry -> entry.getValue().durations().sum()))
                .map(most -> Text.capitalised(noun) + " " + most.getKey() + " has "
                        + Text.percent(most.getValue().durations().sum() / Math.max(1, total)) + " of the time in "
                        + Text.count(calls, "communication call") + ".")
                .orElse(
                        scope.equals(Scope.ALL)
                                ? "The profile has no communication calls."
                                : "No communication call passes the filters.");
        return new Breakdown<>(
                Result.builder(summary)
                        .table(table.build())
                        .warnings(matching.warnings)
                        .inputs(matching.loaded.inputs()),
                stats);
    }
}
