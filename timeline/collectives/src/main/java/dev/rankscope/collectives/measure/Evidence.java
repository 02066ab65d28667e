package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Topology;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Everything that was measured of a job, with its incomplete steps left out. Detectors judge it. Immutable. */
public final class Evidence {
    /** What the diagnosis reads. */
    public static final Needs NEEDS = Needs.of(Needs.Part.CALLS, Needs.Part.COMPUTE);

    private final Complete complete;
    private final StepRange range;
    private final double minimumShare;
    private final ImmutableList<PeerGroup> peers;
    private final ImmutableList<GroupComparison> groups;
    private final Optional<BaselineChanges> changes;

    /** Step times without the steps in which a rank lacks calls, and the positions of those ranks. */
    private record Complete(StepTimes times, ImmutableList<PeerSet> peers, ImmutableList<Set<Integer>> lacking) {
        static Complete of(AnalysisContext context, StepRange range) {
            context.load(NEEDS);
            StepTimes all = StepTimes.of(context.workers(), AlignedJob.of(context), range);
            ImmutableList<PeerSet> peers = PeerSet.in(all);
            Map<Integer, BitSet> incomplete = new TreeMap<>();
            ImmutableList.Builder<Set<Integer>> lacking = ImmutableList.builder();
            for (PeerSet set : peers) {
                Map<Integer, BitSet> here = set.incompleteSteps(all);
                incomplete.putAll(here);
                if (!here.isEmpty() && set.typicalCalls(all) > 0) {
                    lacking.add(here.keySet());
                }
            }
            return new Complete(
                    all.without(rank -> incomplete.getOrDefault(rank, new BitSet())), peers, lacking.build());
        }
    }

    /** {@code minimumShare} is how much slower than its peers a rank must be to count. */
    public Evidence(AnalysisContext context, StepRange range, double minimumShare, Optional<AnalysisContext> baseline) {
        this.range = range;
        this.minimumShare = minimumShare;
        complete = Complete.of(context, range);
        StepTimes times = complete.times;
        peers = context.workers()
                .map(complete.peers.size(), i -> new PeerGroup(times, complete.peers.get(i), minimumShare));
        groups = GroupComparison.in(times);
        changes = baseline.map(good -> new BaselineChanges(times, Complete.of(good, StepRange.ALL).times));
    }

    public AlignedJob job() {
        return complete.times.job();
    }

    public StepTimes times() {
        return complete.times;
    }

    public StepRange range() {
        return range;
    }

    public double minimumShare() {
        return minimumShare;
    }

    public ImmutableList<PeerGroup> peers() {
        return peers;
    }

    /** Returns the peers that stand for the pipeline's stages, if at least two stages can be compared. */
    public List<PeerGroup> stages() {
        List<PeerGroup> stages = peers.stream()
                .filter(group -> group.stage() != Topology.NO_STAGE
                        && Samples.count(Samples.of(times().steps(), group.busy()::normal)) >= 2)
                .toList();
        return stages.stream().map(PeerGroup::stage).distinct().count() >= 2 ? stages : List.of();
    }

    public ImmutableList<GroupComparison> groups() {
        return groups;
    }

    public Optional<BaselineChanges> changes() {
        return changes;
    }

    /** Returns the positions of the ranks that have steps left out, for each set of peers that has any. */
    public ImmutableList<Set<Integer>> lacking() {
        return complete.lacking;
    }
}
