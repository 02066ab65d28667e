package dev.rankscope.core.job;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.core.Result;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Workers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;

/** A profile's ranks, lined up with each other. It is computed once for a profile, and every analysis uses it. Immutable. */
public final class AlignedJob {
    private static final Needs NEEDS = Needs.of(Needs.Part.CALLS);

    private final String source;
    private final Ranks loaded;
    private final ImmutableList<MatchedCalls> sets;
    private final Communicator[][] groups;
    private final ClockModel clocks;
    private final StepIndex steps;
    private final Topology topology;
    private final ImmutableList<String> warnings;
    private final ImmutableSet<Integer> lacking;

    /** For each rank and call, the id of its row, or -1. */
    private final int[][] rowOf;

    private final long[] shortest;
    private final BitSet collectives = new BitSet();

    public static AlignedJob of(AnalysisContext context) {
        return context.derive(
                AlignedJob.class, NEEDS, loaded -> new AlignedJob(context.workers(), context.source(), loaded));
    }

    private AlignedJob(Workers workers, String source, Ranks loaded) {
        this.source = source;
        this.loaded = loaded;
        CallMatcher matcher = new CallMatcher(workers, loaded.list());
        sets = matcher.sets;
        groups = matcher.groups;
        clocks = matcher.clocks.build();
        lacking = ImmutableSet.copyOf(matcher.lacking);
        warnings = ImmutableList.<String>builder()
                .addAll(loaded.warnings())
                .addAll(matcher.warnings)
                .build();
        steps = new StepIndex(loaded.list(), sets);
        topology = new Topology(loaded.list(), sets, groups);
        rowOf = workers.map(size(), position -> {
                    int[] none = new int[rank(position).calls().size()];
                    Arrays.fill(none, -1);
                    return none;
                })
                .toArray(int[][]::new);
        shortest = new long[sets.stream().mapToInt(MatchedCalls::size).sum()];
        workers.forEach(sets.size(), set -> index(sets.get(set)));
        sets.stream().filter(MatchedCalls::isCollective).forEach(set -> collectives.set(set.id(0), set.id(set.size())));
    }

    private void index(MatchedCalls set) {
        for (int row = 0; row < set.size(); row++) {
            shortest[set.id(row)] = set.shortest(row);
        }
        for (CallSequence member : set.members()) {
            int[] rows = rowOf[member.position];
            for (int row = 0, first = set.id(0); row < member.calls.length; row++) {
                rows[member.calls[row]] = first + row;
            }
        }
    }

    /** Returns the name of the profile, such as its folder. */
    public String source() {
        return source;
    }

    /** Returns the number of loaded ranks. */
    public int size() {
        return loaded.list().size();
    }

    public RankData rank(int position) {
        return loaded.list().get(position);
    }

    /** Returns the position of a loaded global rank. */
    public int positionOf(int rank) {
        return Order.floor(size(), position -> rank(position).rank(), rank);
    }

    public ImmutableList<RankData> ranks() {
        return loaded.list();
    }

    /** Returns the global ranks that the job is known to have and the profile lacks. */
    public ImmutableSortedSet<Integer> absent() {
        return loaded.absent();
    }

    /** Turns positions into global ranks. */
    public ImmutableSortedSet<Integer> global(Collection<Integer> positions) {
        return CallMatcher.global(loaded.list(), positions);
    }

    public ImmutableList<MatchedCalls> sets() {
        return sets;
    }

    public ClockModel clocks() {
        return clocks;
    }

    public StepIndex steps() {
        return steps;
    }

    public Topology topology() {
        return topology;
    }

    /** Returns the group of the calls of a rank's kind with this index. */
    public Communicator groupOfKind(int position, int kind) {
        return groups[position][kind];
    }

    public Communicator groupOf(int position, int call) {
        return groups[position][rank(position).calls().kindIndex(call)];
    }

    /** Returns the shortest duration among a call and its partners, or -1 if it is unmatched. */
    public long transferOf(int position, int call) {
        int row = rowOf[position][call];
        return row < 0 ? -1 : shortest[row];
    }

    /** Returns the shortest duration among the members of a matched collective, or -1 for any other call. */
    public long collectiveTransferOf(int position, int call) {
        int row = rowOf[position][call];
        return row >= 0 && collectives.get(row) ? shortest[row] : -1;
    }

    /** Returns whether a rank has no record of some collective of its groups. */
    public boolean lacksCalls(int position) {
        return lacking.contains(position);
    }

    /** Returns every loss, repair and inference of loading and aligning. */
    public ImmutableList<String> warnings() {
        return warnings;
    }

    /** Starts a result that does not rest on the matching, and so has only the warnings of loading. */
    public Result.Builder unmatchedResult(String summary) {
        return JobFacts.addTo(Result.builder(summary), this)
                .warnings(loaded.warnings())
                .inputs(inputs());
    }

    public ImmutableSet<Path> inputs() {
        return loaded.inputs();
    }

    /** Starts a result about this job, with its warnings and its inputs. */
    public Result.Builder result(String summary) {
        return unmatchedResult(summary).warnings(warnings);
    }

    /** Returns whether the profile says how many ranks the job has, or which belong to a group. */
    public boolean statesSize() {
        return ranks().stream()
                .anyMatch(rank ->
                        rank.origin().worldSize().isPresent() || !rank.groups().isEmpty());
    }
}
