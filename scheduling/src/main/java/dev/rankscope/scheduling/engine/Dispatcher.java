package dev.rankscope.scheduling.engine;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.QueueOrder;
import dev.rankscope.scheduling.SchedulingPass;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The passes of one replay: it orders the queue and starts jobs, for the built-in rules and for a caller's. */
public final class Dispatcher implements SchedulingPass {
    /** Below this a scan of the queue beats the index. */
    private static final int LONG_QUEUE = 96;

    final ClusterState state;
    final RunningJobs running;

    /** The jobs that ended at this instant. */
    public final IntArrayList ended = new IntArrayList();

    long wake;

    private final Workload work;
    private final QueueOrder order;
    private final boolean byArrival;
    private final QueueState backlog;
    private final IdentityHashMap<Job, Deque<Integer>> offered = new IdentityHashMap<>();
    private final @Nullable NodeBackfill onNodes;
    private @Nullable FitIndex index;
    private double[] scores = new double[0];
    private int[] positions = new int[0];
    private boolean scored;

    Dispatcher(ClusterState state, QueueOrder order) {
        this.state = state;
        this.order = order;
        work = state.work;
        byArrival = order.equals(QueueOrder.ARRIVAL);
        backlog = new QueueState(state);
        running = new RunningJobs(state);
        onNodes = state.machine instanceof Nodes nodes ? new NodeBackfill(this, nodes) : null;
    }

    /** Returns the backfilling for a machine with nodes, whose free processors are not interchangeable. */
    public Optional<NodeBackfill> onNodes() {
        return Optional.ofNullable(onNodes);
    }

    /** Returns how many of the workload's jobs have arrived. */
    public int arrived() {
        return state.admitted;
    }

    /** Takes a waiting job out of the queue for good. */
    public void withdraw(int job) {
        state.leaveQueue(job);
    }

    @Override
    public long now() {
        return state.now;
    }

    @Override
    public int free() {
        return state.free;
    }

    @Override
    public ImmutableList<Job> queue() {
        offered.clear();
        return Arrays.stream(ordered(job -> true))
                .mapToObj(job -> {
                    offered.computeIfAbsent(work.jobs.get(job), same -> new ArrayDeque<>(1))
                            .add(job);
                    return work.jobs.get(job);
                })
                .collect(toImmutableList());
    }

    @Override
    public ImmutableList<Running> running() {
        return IntStream.range(0, running.count())
                .mapToObj(i -> new Running(work.jobs.get(running.job(i)), running.expectedEnd(i)))
                .collect(toImmutableList());
    }

    @Override
    public boolean fits(Job job) {
        Deque<Integer> positions = offered.get(job);
        return positions != null && !positions.isEmpty() && state.machine.fits(positions.element());
    }

    @Override
    public void start(Job job) {
        checkArgument(fits(job), "Job %s is not in this pass's queue, or does not fit", job.id());
        begin(requireNonNull(offered.get(job)).remove());
    }

    @Override
    public void wakeAt(long time) {
        checkArgument(time > state.now, "%s is not after %s", time, state.now);
        wake = Math.min(wake, time);
    }

    void reset() {
        wake = Long.MAX_VALUE;
        scored = false;
        if (!offered.isEmpty()) {
            offered.clear();
        }
    }

    public void begin(int job) {
        state.begin(job);
        running.add(job);
        if (index != null) {
            index.remove(job);
        }
    }

    /** Starts jobs in order while they fit, and returns the first that does not; none where no job at all could start. */
    @CanIgnoreReturnValue
    public int startHeads() {
        while (state.waiting > 0 && state.machine.hasRoom() && (byArrival || anyFits())) {
            int head = byArrival ? state.first() : best();
            if (!state.machine.fits(head)) {
                return head;
            }
            begin(head);
        }
        return ClusterState.NONE;
    }

    public void passHeadAfter(long wait) {
        int head = startHeads();
        if (head != ClusterState.NONE && state.now - work.submit[head] >= wait) {
            fill(null, Long.MAX_VALUE, 0);
        } else if (head != ClusterState.NONE) {
            wakeAt(work.submit[head] + wait);
        }
    }

    public void backfill(@Nullable QueueOrder candidates) {
        int head = startHeads();
        if (head != ClusterState.NONE && onNodes != null) {
            if (candidates != null) {
                score(candidates);
            }
            onNodes.pass(
                    Ints.concat(new int[] {head}, ordered(job -> job != head)),
                    NodeBackfill.Plan.EXACT,
                    job -> job == head);
        } else if (head != ClusterState.NONE && state.waiting > 1) {
            int available = state.free;
            long shadow = state.now;
            for (int i = 0;
                    i < running.count() && (available < work.size[head] || running.expectedEnd(i) == shadow);
                    i++) {
                shadow = running.expectedEnd(i);
                available += work.size[running.job(i)];
            }
            fill(candidates, shadow - state.now, available - work.size[head]);
        }
    }

    /** Starts each job that fits and either ends within {@code window} or needs no more than the {@code spare} left. */
    private void fill(@Nullable QueueOrder candidates, long window, int spare) {
        int extra = spare;
        if (candidates != null || !byArrival) {
            if (candidates != null) {
                score(candidates);
            }
            for (int job : ordered(waiting -> mayPass(waiting, window, spare))) {
                extra = offer(job, window, extra);
            }
        } else if (state.waiting < LONG_QUEUE || onNodes != null) {
            for (int job = state.first(); job != ClusterState.NONE && state.machine.hasRoom(); job = state.after(job)) {
                extra = offer(job, window, extra);
            }
        } else {
            FitIndex fits = index == null ? new FitIndex(state) : index;
            index = fits;
            for (int job = fits.first(window, extra); job != ClusterState.NONE; job = fits.first(window, extra)) {
                extra = offer(job, window, extra);
            }
        }
    }

    private int offer(int job, long window, int extra) {
        if (!mayPass(job, window, extra)) {
            return extra;
        }
        begin(job);
        return work.estimate[job] > window ? extra - work.size[job] : extra;
    }

    private boolean mayPass(int job, long window, int extra) {
        return state.machine.fits(job) && (work.estimate[job] <= window || work.size[job] <= extra);
    }

    /** Returns the waiting jobs that pass a test, in queue order. */
    int[] ordered(IntPredicate chosen) {
        if (!scored) {
            score(order);
        }
        int count = 0;
        for (int i = 0; i < backlog.count(); i++) {
            if (chosen.test(backlog.index(i)) && state.start[backlog.index(i)] == ClusterState.NONE) {
                positions[count++] = i;
            }
        }
        int[] jobs = Order.by(
                count,
                (int a, int b) -> scores[positions[a]] == scores[positions[b]]
                        ? 0
                        : scores[positions[a]] > scores[positions[b]] ? -1 : 1);
        for (int i = 0; i < count; i++) {
            jobs[i] = backlog.index(positions[jobs[i]]);
        }
        return jobs;
    }

    private boolean anyFits() {
        int job = state.first();
        while (job != ClusterState.NONE && !state.machine.fits(job)) {
            job = state.after(job);
        }
        return job != ClusterState.NONE;
    }

    private int best() {
        if (!scored && state.waiting == 1) {
            return state.first();
        } else if (!scored) {
            score(order);
        }
        int best = -1;
        for (int i = 0; i < backlog.count(); i++) {
            if ((best < 0 || scores[i] > scores[best]) && state.start[backlog.index(i)] == ClusterState.NONE) {
                best = i;
            }
        }
        return backlog.index(best);
    }

    private void score(QueueOrder by) {
        backlog.refresh();
        if (scores.length < backlog.count()) {
            scores = new double[2 * backlog.count()];
            positions = new int[scores.length];
        }
        by.scoreAll(backlog, scores);
        scored = true;
    }
}
