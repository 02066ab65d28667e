package dev.rankscope.scheduling;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Workers;
import java.util.stream.IntStream;

/** When each job ran under one policy. Times are seconds from the first submission. Immutable. */
public final class Schedule {
    final Workload work;
    final long[] start;

    private final Policy policy;
    private final Metrics metrics;

    Schedule(Policy policy, Workload work, long[] start) {
        this.policy = policy;
        this.work = work;
        this.start = start;
        metrics = Metrics.of(work, start);
    }

    /** Jumps from event to event. At each instant all jobs end, then all arrive, then the rule makes one pass. */
    static Schedule simulate(Workload work, Policy policy) {
        ClusterState state = new ClusterState(work);
        Round round = new Round(state, policy.order());
        StartRule rule = policy.rule().forReplay();
        round.reset();
        for (int passes = 0; state.admitted < work.count() || state.waiting > 0; passes++) {
            state.now = Math.min(
                    Math.min(round.wake, round.running.nextEnd()),
                    state.admitted < work.count() ? work.submit[state.admitted] : Long.MAX_VALUE);
            checkState(
                    state.now != Long.MAX_VALUE,
                    "Policy %s leaves %s jobs waiting on an empty machine",
                    policy,
                    state.waiting);
            round.ended.clear();
            while (round.running.nextEnd() == state.now) {
                int job = round.running.removeNext();
                state.end(job);
                round.ended.add(job);
            }
            state.admit();
            round.reset();
            rule.startJobs(round);
            if ((passes & 0x3f) == 0) {
                Workers.checkInterrupted();
            }
        }
        return new Schedule(policy, work, state.start);
    }

    /** Returns the policy's name. */
    public String name() {
        return policy.name();
    }

    /** Returns the metrics. */
    public Metrics metrics() {
        return metrics;
    }

    /** Returns the replayed jobs, in arrival order. */
    public ImmutableList<Job> jobs() {
        return work.jobs;
    }

    /** Returns the start of each of {@link #jobs}. */
    public ImmutableLongArray starts() {
        return ImmutableLongArray.copyOf(start);
    }

    /** Returns the queue as a pass at that time found it. */
    public Backlog queueAt(long time) {
        return new Backlog(ClusterState.at(work, start, time, true)).refresh();
    }

    /**
     * Says why a job had its score at a moment: each factor's value, weight and contribution.
     *
     * @throws IllegalArgumentException if the job was not waiting then
     */
    public Table explain(String jobId, long time) {
        Backlog queue = queueAt(time);
        int job = IntStream.range(0, queue.count())
                .filter(i -> queue.job(i).id().equals(jobId))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Job " + jobId + " was not waiting at " + time));
        QueueOrder order = policy.order() instanceof Guarded guarded ? guarded.inner() : policy.order();
        Priority priority = order instanceof Priority weighted ? weighted : Priority.of(new Factor(name(), order), 1);
        if (policy.order() instanceof Guarded guarded && queue.waited(job) > guarded.limit()) {
            priority =
                    priority.with(new Factor("past the starvation guard, so first by arrival", (any, other) -> 1), 0);
        }
        return priority.explain(queue, job);
    }

    @Override
    public String toString() {
        return name() + ": mean wait " + Metrics.time(metrics.meanWait()) + ", longest "
                + Metrics.time((double) metrics.maxWait());
    }
}
