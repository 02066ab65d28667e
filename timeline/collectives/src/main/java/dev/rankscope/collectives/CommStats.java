package dev.rankscope.collectives;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.rankscope.collectives.measure.MeasuredLinks;
import dev.rankscope.collectives.stats.BandwidthTable;
import dev.rankscope.collectives.stats.CallFilter;
import dev.rankscope.collectives.stats.CallTables;
import dev.rankscope.collectives.stats.LinkTable;
import dev.rankscope.collectives.stats.LongestCollectives;
import dev.rankscope.collectives.stats.WaitTable;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Text;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.StepIndex;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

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
    private final CallFilter filter;

    private CommStats(Profile profile, CallFilter filter) {
        this.profile = profile;
        this.filter = filter;
    }

    /** Starts a query on all calls of a profile. */
    public static CommStats of(Profile profile) {
        return new CommStats(profile, CallFilter.ALL);
    }

    /** Keeps the calls launched in these steps, both included. */
    public CommStats steps(int first, int last) {
        return new CommStats(profile, filter.withSteps(first, last));
    }

    /** Keeps the calls of these ranks. */
    public CommStats ranks(int... ranks) {
        return new CommStats(profile, filter.withRanks(ranks));
    }

    /** Keeps the calls in these groups, given by name or by role. */
    public CommStats groups(String... groups) {
        return new CommStats(profile, filter.withGroups(groups));
    }

    /** Keeps the calls of these types, in any usual spelling. */
    public CommStats types(String... types) {
        return new CommStats(profile, filter.withTypes(types));
    }

    /** Returns statistics for each operation type, as table {@code comm_by_type}. */
    public Breakdown<String> byType() {
        return breakdown(CallTables::byType, type -> true);
    }

    /** Returns statistics for each rank, as table {@code comm_by_rank}. */
    public Breakdown<Integer> byRank() {
        return breakdown(CallTables::byRank, rank -> true);
    }

    /** Returns statistics for each group name, as table {@code comm_by_group}. */
    public Breakdown<String> byGroup() {
        return breakdown(CallTables::byGroup, group -> true);
    }

    /** Returns statistics for each step, as table {@code comm_by_step}. Calls outside all steps are {@link Breakdown#others}. */
    public Breakdown<Integer> byStep() {
        return breakdown(CallTables::byStep, step -> step != StepIndex.NONE);
    }

    /** Returns statistics for each type on each rank, as table {@code comm_by_type_and_rank}. */
    public Result byTypeAndRank() {
        return run((workers, job) -> job.result("Communication time by type and rank.")
                .table(new CallTables(workers, job, filter).byTypeAndRank())
                .build());
    }

    /** Returns algorithm and bus bandwidth by type, group and message size, as table {@code bandwidth}. */
    public Bandwidth bandwidth() {
        return run((workers, job) -> {
            var rows = new CallTables(workers, job, filter).bandwidth();
            return new Bandwidth(job.result(BandwidthTable.summary(rows)).table(BandwidthTable.of(rows)), rows);
        });
    }

    /** Returns the matched collectives with the longest mean duration, as table {@code top_ops}. */
    public TopOperations top(int count) {
        checkArgument(count > 0, "count must be positive: %s", count);
        return run((workers, job) -> {
            var operations = LongestCollectives.in(workers, job, filter, count);
            return new TopOperations(
                    job.result("The longest collectives, by mean duration.")
                            .table(LongestCollectives.table(operations)),
                    operations);
        });
    }

    /** Returns each rank's waiting, as table {@code rank_wait} and as a heat map by step. */
    public Waits waits() {
        return run((workers, job) -> {
            WaitTable waits = new CallTables(workers, job, filter).waits();
            return new Waits(waits.addTo(job.result(waits.summary())), waits.byRank());
        });
    }

    /** Returns the bandwidth between ranks, as table {@code link_bandwidth} and a heat map. Only Ascend records it, and filters do not apply. */
    public Links links() {
        return run((workers, job) -> {
            var pairs = MeasuredLinks.in(job);
            return new Links(
                    LinkTable.addTo(
                            job.result("The profile has the bandwidth of " + Text.count(pairs.size(), "link") + "."),
                            pairs),
                    LinkTable.traffic(pairs));
        });
    }

    /** Returns the tables and charts of all of the above in one result, for a report. */
    public Result summarize() {
        return run((workers, job) -> {
            CallTables tables = new CallTables(workers, job, filter);
            CallTables.Sums<String> byType = tables.byType();
            WaitTable waits = tables.waits();
            Result.Builder all = job.result(byType.summary() + " " + waits.summary())
                    .background()
                    .section(
                            "Communication statistics",
                            byType.summary()
                                    + " A call lasts until its last member has arrived, so a long call is no sign of a slow rank.")
                    .table(byType.table())
                    .table(tables.byRank().table())
                    .table(tables.byGroup().table())
                    .table(tables.byStep().table())
                    .table(tables.byTypeAndRank())
                    .table(LongestCollectives.table(LongestCollectives.in(workers, job, filter, TOP)));
            waits.addTo(all)
                    .section(
                            "Bandwidth",
                            "How fast data moved once all members had arrived. Small messages measure latency.",
                            FindingKind.SLOW_LINK)
                    .table(BandwidthTable.of(tables.bandwidth()));
            return LinkTable.addTo(all, MeasuredLinks.in(job)).build();
        });
    }

    private <K> Breakdown<K> breakdown(Function<CallTables, CallTables.Sums<K>> by, Predicate<K> isKey) {
        return run((workers, job) -> {
            CallTables.Sums<K> sums = by.apply(new CallTables(workers, job, filter));
            return new Breakdown<>(
                    job.result(sums.summary()).table(sums.table()),
                    ImmutableSortedMap.copyOfSorted(Maps.filterKeys(sums.stats(), isKey::test)),
                    Maps.filterKeys(sums.stats(), isKey.negate()::test).values().stream()
                            .findFirst());
        });
    }

    private <T> T run(BiFunction<Workers, AlignedJob, T> verb) {
        return AnalysisContext.run(profile, context -> verb.apply(context.workers(), AlignedJob.of(context)));
    }

    @Override
    public String toString() {
        return Text.line("Communication in " + filter + " of " + profile + ". Call byType(), waits() or summarize().");
    }
}
