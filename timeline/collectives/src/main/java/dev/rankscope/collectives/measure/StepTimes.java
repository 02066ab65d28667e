package dev.rankscope.collectives.measure;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Intervals;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.Differences;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.StepRange;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Every rank's time in every step. Immutable. */
public final class StepTimes {
    private final AlignedJob job;
    private final Recorded recorded;
    private final int[] numbers;
    private final ImmutableList<RankSteps> ranks;
    private final double stepTime;
    private final boolean standIns;
    private final int completeSteps;

    /** What the profile shows of the ranks' compute. */
    public enum Recorded {
        /** Every rank has kernels. */
        KERNELS,
        /** No rank has a device, and every rank has operators. */
        OPERATORS,
        /** Only some ranks have kernels, so none are used. */
        SOME_KERNELS,
        /** There is only communication. */
        NOTHING;

        static Recorded in(List<RankData> ranks) {
            boolean onDevice = ranks.stream().anyMatch(rank -> rank.compute().onDevice());
            boolean everywhere = ranks.stream()
                    .allMatch(rank ->
                            rank.compute().busy().size() > 0 && rank.compute().onDevice() == onDevice);
            return everywhere ? (onDevice ? KERNELS : OPERATORS) : onDevice ? SOME_KERNELS : NOTHING;
        }

        boolean isCompute() {
            return this == KERNELS || this == OPERATORS;
        }
    }

    private StepTimes(AlignedJob job, Recorded recorded, int[] numbers, ImmutableList<RankSteps> ranks) {
        this.job = job;
        this.recorded = recorded;
        this.numbers = numbers;
        this.ranks = ranks;
        standIns = ranks.stream().anyMatch(rank -> !rank.timeline.isMarked());
        completeSteps = ranks.stream()
                .mapToInt(rank -> Samples.count(rank.row(Measure.OWN)))
                .max()
                .orElse(0);
        stepTime = Samples.median(
                Samples.of(ranks.size(), rank -> Samples.mean(ranks.get(rank).row(Measure.LENGTH))));
    }

    static StepTimes of(Workers workers, AlignedJob job, StepRange range) {
        Recorded recorded = Recorded.in(job.ranks());
        Set<Communicator> background = recorded.isCompute() ? Set.of() : BackgroundCalls.groupsIn(job);
        List<RankTimeline> timelines = timelines(workers, job, recorded, background);
        int[] numbers = timelines.stream()
                .flatMapToInt(timeline -> timeline.windows().stream().mapToInt(Step::number))
                .filter(number -> range.contains(Math.max(0, number)))
                .distinct()
                .sorted()
                .toArray();
        return new StepTimes(
                job,
                recorded,
                numbers,
                workers.map(job.size(), rank -> new RankSteps(job, rank, timelines.get(rank), numbers)));
    }

    private static List<RankTimeline> timelines(
            Workers workers, AlignedJob job, Recorded recorded, Set<Communicator> background) {
        Optional<StandIns> standIns = job.steps().isMarked() ? Optional.empty() : Optional.of(new StandIns(job));
        Backlog backlog = new Backlog(job);
        List<RankTimeline> timelines = workers.map(
                job.size(),
                rank -> new RankTimeline(
                        job,
                        rank,
                        standIns.map(all -> all.of(rank))
                                .orElseGet(() -> StepWindows.marked(
                                        job, rank, recorded == Recorded.OPERATORS, step -> backlog.end(rank, step))),
                        standIns.isPresent() ? OptionalDouble.of(standIns.get().held(rank)) : OptionalDouble.empty(),
                        recorded.isCompute() ? job.rank(rank).compute().busy() : Intervals.NONE,
                        background,
                        Intervals.NONE));
        if (recorded != Recorded.KERNELS) {
            return timelines;
        }
        List<Intervals> hidden = HiddenWaits.in(workers, job, timelines);
        return IntStream.range(0, job.size())
                .mapToObj(rank -> timelines.get(rank).withHidden(hidden.get(rank)))
                .toList();
    }

    /** Returns the same times, less each rank's incomplete steps. */
    StepTimes without(IntFunction<BitSet> incomplete) {
        return new StepTimes(
                job,
                recorded,
                numbers,
                IntStream.range(0, ranks())
                        .mapToObj(rank -> ranks.get(rank).without(incomplete.apply(rank)))
                        .collect(toImmutableList()));
    }

    public AlignedJob job() {
        return job;
    }

    public Recorded recorded() {
        return recorded;
    }

    public boolean hasCompute() {
        return recorded.isCompute();
    }

    public boolean hasKernels() {
        return recorded == Recorded.KERNELS;
    }

    /** Returns whether the steps of some rank are stand-ins for missing marks. */
    public boolean hasStandIns() {
        return standIns;
    }

    public int ranks() {
        return ranks.size();
    }

    public int steps() {
        return numbers.length;
    }

    /** Returns the job's number for a step. */
    public int number(int step) {
        return numbers[step];
    }

    /** Returns the mean step of the median rank. */
    public double stepTime() {
        return stepTime;
    }

    public RankTimeline timeline(int rank) {
        return ranks.get(rank).timeline;
    }

    /** Returns whether a rank's record of a step is complete. */
    public boolean has(int rank, int step) {
        return !Double.isNaN(at(Measure.OWN, rank, step));
    }

    public double at(Measure measure, int rank, int step) {
        return ranks.get(rank).row(measure)[step];
    }

    public double[] row(Measure measure, int rank) {
        return ranks.get(rank).row(measure).clone();
    }

    public double mean(Measure measure, int rank) {
        return Samples.mean(ranks.get(rank).row(measure));
    }

    /** Returns the number of calls that a rank made in a step. */
    public int calls(int rank, int step) {
        return ranks.get(rank).calls(step);
    }

    /** Returns the most calls that a rank made in any step. */
    public int mostCalls(int rank) {
        return IntStream.range(0, steps()).map(step -> calls(rank, step)).max().orElse(0);
    }

    /** Returns a step's index among a rank's windows, or -1. */
    public int windowIndex(int rank, int step) {
        return ranks.get(rank).window(step);
    }

    public Step window(int rank, int step) {
        return timeline(rank).windows().get(windowIndex(rank, step));
    }

    /** Returns the own time of each block of a step, which is cut where its kernels end or else where its calls start. */
    public double[] blocks(int rank, int step, boolean byKernel) {
        return timeline(rank).blocks(windowIndex(rank, step), byKernel);
    }

    /** Returns, for each name, its mean time in the chosen steps of a rank. */
    public Map<String, Differences.Usage> perStep(int rank, Function<Compute, Totals> which, IntPredicate chosen) {
        BitSet windows = new BitSet();
        IntStream.range(0, steps())
                .filter(step -> has(rank, step) && chosen.test(step))
                .forEach(step -> windows.set(windowIndex(rank, step)));
        RankTimeline timeline = timeline(rank);
        Totals totals = which.apply(job.rank(rank).compute());
        double count = timeline.standIns().orElse(windows.cardinality());
        return Differences.perStep(timeline.isMarked() ? totals.inSteps(windows::get) : totals.overall(), count);
    }

    /** Returns how many kernels a rank runs in a mean step. */
    public double kernelsPerStep(int rank) {
        return perStep(rank, Compute::kernels, step -> true).values().stream()
                .mapToDouble(Differences.Usage::count)
                .sum();
    }

    /** Returns the compute in each block of a step, which is cut where its calls start. */
    public double[] busyBlocks(int rank, int step) {
        return timeline(rank).busyBlocks(windowIndex(rank, step));
    }

    /** Returns the work in each such block: the kernels' time, or without kernels all own time. */
    public double[] workBlocks(int rank, int step) {
        return hasKernels() ? busyBlocks(rank, step) : blocks(rank, step, false);
    }

    /** Returns the measure of a rank's work. */
    public Measure work() {
        return hasKernels() ? Measure.BUSY : Measure.OWN;
    }

    /** Returns the first call of a step's window. */
    public int firstCall(int rank, int step) {
        return timeline(rank).firstCall(window(rank, step).start());
    }

    /** Returns whether own time is only an estimate, since calls run beside compute that was not recorded. */
    public boolean isEstimated() {
        return timeline(0).hasBackground();
    }

    /** Returns the most complete steps that any rank has. */
    public int completeSteps() {
        return completeSteps;
    }

    /** Returns whether calls run beside unrecorded compute all through most ranks' steps, as with prefetching. */
    public boolean isObscured() {
        return isEstimated()
                && 2
                                * ranks.stream()
                                        .map(rank -> rank.timeline)
                                        .filter(each -> !each.windows().isEmpty()
                                                && each.isObscured(
                                                        each.windows().size() / 2))
                                        .count()
                        > ranks();
    }

    /** Returns the sizes of a rank's operators in a mean step, or in all of a capture without marks; 0 where no shapes were recorded. */
    public double workload(int rank) {
        RankData data = job.rank(rank);
        return data.steps().isEmpty()
                ? (double) data.workload().within(Long.MIN_VALUE / 2, Long.MAX_VALUE / 2)
                : data.compute().steps().stream()
                        .mapToDouble(step -> (double) step.workload())
                        .average()
                        .orElse(0);
    }
}
