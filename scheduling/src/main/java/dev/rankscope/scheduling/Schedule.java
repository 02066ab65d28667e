package dev.rankscope.scheduling;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableLongArray;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Text;
import dev.rankscope.scheduling.engine.ClusterState;
import dev.rankscope.scheduling.engine.Guarded;
import dev.rankscope.scheduling.engine.QueueState;
import dev.rankscope.scheduling.engine.Simulator;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import java.util.stream.IntStream;

/** When each job ran under one policy. Times are seconds from the first submission. Immutable. */
public final class Schedule {
    final Starts starts;
    private final Policy policy;

    Schedule(Policy policy, Starts starts) {
        this.policy = policy;
        this.starts = starts;
    }

    static Schedule simulate(Workload work, Policy policy) {
        return new Schedule(policy, Simulator.run(work, policy));
    }

    /** Returns the policy's name. */
    public String name() {
        return policy.name();
    }

    /** Returns the metrics. */
    public Metrics metrics() {
        return starts.metrics();
    }

    /** Returns the replayed jobs, in arrival order. */
    public ImmutableList<Job> jobs() {
        return starts.work.jobs;
    }

    /** Returns the start of each of {@link #jobs}. */
    public ImmutableLongArray starts() {
        return ImmutableLongArray.copyOf(starts.start);
    }

    /** Returns the queue as a pass at that time found it. */
    public Backlog queueAt(long time) {
        return QueueState.of(ClusterState.at(starts.work, starts.start, time, true));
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
        return name() + ": mean wait " + Text.seconds(metrics().meanWait()) + ", longest "
                + Text.seconds((double) metrics().maxWait());
    }
}
