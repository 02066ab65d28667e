package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.common.primitives.Booleans;
import com.google.common.primitives.Ints;
import dev.rankscope.core.InputException;
import dev.rankscope.core.internal.Threading;
import dev.rankscope.core.internal.Workers;
import dev.rankscope.scheduling.engine.ClusterState;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.log.ParsedLog;
import dev.rankscope.scheduling.slurm.Replays;
import dev.rankscope.scheduling.slurm.SlurmModel;
import dev.rankscope.scheduling.slurm.SlurmWorkload;
import dev.rankscope.scheduling.view.Fidelity;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Replays a job log on a Slurm cluster. Immutable: each option returns a new query.
 *
 * <pre>{@code
 * Replay.of(JobLog.open("sacct.txt")).on(cluster).whatIf(cluster.with("slurm.conf.new"))
 * }</pre>
 */
public final class SlurmReplay {
    /** The mean of this many replays is steady to about 2% on a log of a thousand jobs. */
    private static final int MOST_REPLAYS = 16;

    private static final int FEWEST_REPLAYS = 4;

    /** Jobs in all replays together. A long log averages chance out by itself. */
    private static final int REPLAYED_JOBS = 160_000;

    final Source source;
    final SlurmCluster cluster;
    private final OptionalInt replays;

    record Source(JobLog log, JobFilter filter, long ganttUntil, Threading threading) {}

    /** The log on the present cluster. {@code chosen} picks the jobs that are reported, and {@code counts} those of them that really started. */
    record Prepared(
            SlurmWorkload jobs,
            SlurmModel model,
            IntPredicate chosen,
            IntPredicate counts,
            int replays,
            List<String> warnings,
            List<Path> inputs) {
        /** Returns the time up to which the record goes. Replays are measured up to it too, or they would not compare. */
        long until() {
            return jobs.exported.isPresent() ? jobs.exported.getAsLong() - model.work.origin + 1 : Long.MAX_VALUE;
        }

        Optional<Starts> recorded(IntPredicate some) {
            long[] starts = model.work.recordedStarts();
            Arrays.setAll(starts, job -> some.test(job) ? starts[job] : ClusterState.NONE);
            return Fidelity.recorded(
                            model.work,
                            starts,
                            IntStream.range(0, starts.length).filter(some).count())
                    .map(real -> real.until(until()));
        }
    }

    SlurmReplay(Source source, SlurmCluster cluster, OptionalInt replays) {
        this.source = source;
        this.cluster = cluster;
        this.replays = replays;
    }

    /** Sets how often each configuration is replayed, with shifted timers: by default 16 times, and down to 4 for long logs. */
    public SlurmReplay replays(int count) {
        checkArgument(count > 0 && count <= 1000, "count must be from 1 to 1,000: %s", count);
        return new SlurmReplay(source, cluster, OptionalInt.of(count));
    }

    /**
     * Replays the cluster as it is configured, with what really happened beside it.
     *
     * @throws InputException if no job can be replayed
     */
    public SlurmSchedules run() {
        return compare(Optional.empty(), List.of());
    }

    /** Replays the cluster as it is and as changed, and says whether the difference is more than chance. */
    public SlurmSchedules whatIf(SlurmCluster changed) {
        return compare(Optional.of(changed), List.of());
    }

    /** Replays the cluster as it is, and other policies on the same nodes and partitions. Those know no limits. */
    public SlurmSchedules compare(Policy... policies) {
        List<String> names = Stream.concat(
                        Stream.of("recorded", "slurm"), Stream.of(policies).map(Policy::name))
                .toList();
        checkArgument(Set.copyOf(names).size() == names.size(), "Give each name once: %s", names);
        return compare(Optional.empty(), List.of(policies));
    }

    private SlurmSchedules compare(Optional<SlurmCluster> changed, List<Policy> policies) {
        Prepared log = prepare();
        try (Workers workers = source.threading.open()) {
            Replays present = Replays.of("slurm", log.model, log.replays, log.chosen, log.until(), workers);
            List<Replays> others = workers.map(
                    "Replaying",
                    policies.size(),
                    i -> new Replays(
                            policies.get(i).name(),
                            log.model,
                            List.of(log.model.replay(policies.get(i))),
                            log.chosen,
                            log.until()));
            Optional<Replays> whatIf = changed.map(other -> Replays.of(
                    "what-if",
                    new SlurmModel(log.jobs, other.config, Optional.of(log.model)),
                    log.replays,
                    log.chosen,
                    log.until(),
                    workers));
            return SlurmSchedules.of(log, present, whatIf, others, source.ganttUntil);
        }
    }

    /** Starts a search for the priority weights of {@code slurm.conf}. */
    public SlurmTuner tuner() {
        return new SlurmTuner(this, Goal.MEAN_WAIT, 1);
    }

    Prepared prepare() {
        ParsedLog parsed = source.log.parsed;
        SlurmWorkload jobs = new SlurmWorkload(parsed, cluster.config);
        Predicate<Job> chosen = job -> source.filter.isOnTime(job) && source.filter.hasLabels(job);
        Predicate<Job> counts = job -> chosen.test(job) && !jobs.neverStarted.contains(job);
        List<String> warnings = Replay.warnings(
                source.log, jobs.jobs.stream().noneMatch(counts), source.filter.equals(JobFilter.ALL), jobs.skipped);
        warnings.addAll(jobs.warnings);
        warnings.addAll(cluster.warnings());
        boolean[] counted = Booleans.toArray(Lists.transform(jobs.jobs, counts::test));
        return new Prepared(
                jobs,
                new SlurmModel(jobs, cluster.config, Optional.empty()),
                job -> chosen.test(jobs.jobs.get(job)),
                job -> counted[job],
                replays.orElse(Ints.constrainToRange(REPLAYED_JOBS / counted.length, FEWEST_REPLAYS, MOST_REPLAYS)),
                warnings,
                Stream.concat(parsed.file().stream(), cluster.config.settings.files().stream())
                        .toList());
    }

    @Override
    public String toString() {
        return "A replay of " + source.log + " on " + cluster.nodes().size()
                + " nodes under Slurm. Call run(), whatIf(cluster) or tuner().";
    }
}
