package dev.rankscope.collectives.measure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.StepRange;
import dev.rankscope.core.job.Topology;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Everything that was measured of a job, with its incomplete steps left out. Detectors judge it. Immutable. */
public final class Evidence {
    /** What the diagnosis reads. */
    public static final Needs NEEDS = Needs.of(Needs.Part.CALLS, Needs.Part.COMPUTE);

    private final JudgedSteps judged;
    private final ImmutableSortedSet<String> waitingKernels;
    private final Workers workers;
    private final StepRange range;
    private final double minimumShare;
    private final ImmutableList<PeerGroup> peers;
    private final ImmutableList<GroupComparison> groups;
    private final Optional<BaselineChanges> changes;

    /** {@code minimumShare} is how much slower than its peers a rank must be to count. */
    public Evidence(AnalysisContext context, StepRange range, double minimumShare, Optional<AnalysisContext> baseline) {
        this.range = range;
        workers = context.workers();
        this.minimumShare = minimumShare;
        judged = judge(context, range);
        waitingKernels = WaitingKernels.of(context).names();
        StepTimes times = judged.times();
        peers = context.workers()
                .map(
                        judged.peers().size(),
                        i -> new PeerGroup(times, judged.peers().get(i), minimumShare));
        groups = GroupComparison.in(times);
        changes = baseline.map(
                good -> new BaselineChanges(times, judge(good, StepRange.ALL).times()));
    }

    private static JudgedSteps judge(AnalysisContext context, StepRange range) {
        context.load(NEEDS);
        AnalysisContext reading =
                WaitingKernels.of(context).reading().map(context::on).orElse(context);
        reading.load(NEEDS);
        return JudgedSteps.of(reading, range);
    }

    /** Returns the kernels that were taken for communication by their behaviour. */
    public ImmutableSortedSet<String> waitingKernels() {
        return waitingKernels;
    }

    /** Returns the numbers of the steps that were left out as warm-ups. */
    public ImmutableSortedSet<Integer> warmUps() {
        return judged.warmUps();
    }

    /** Returns the share of the capture that the judged steps cover, on the rank where that is least. */
    public double coverage() {
        return judged.coverage();
    }

    public AlignedJob job() {
        return judged.times().job();
    }

    public StepTimes times() {
        return judged.times();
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
                        && Samples.count(Samples.of(times().steps(), group.busy()::normal))
                                >= Math.min(2, times().completeSteps()))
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
        return judged.lacking();
    }

    /** Returns the threads of the call that this evidence was gathered for. */
    public Workers workers() {
        return workers;
    }

    /** Returns whether a stage has no replica on another machine, so that a slow machine looks like more work. */
    public boolean isLone(PeerGroup stage) {
        Topology topology = job().topology();
        return !topology.crossesHosts(stage.ranks()) && (stage.size() == 1 || topology.hosts() > 1);
    }
}
