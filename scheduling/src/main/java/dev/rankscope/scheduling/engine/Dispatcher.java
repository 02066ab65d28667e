package dev.rankscope.scheduling.engine;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.QueueOrder;
import dev.rankscope.scheduling.SchedulingPass;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The passes of one replay: it orders the queue and starts jobs, for the built-in rules and for a caller's. */
public final class Dispatcher implements SchedulingPass {

    /** A caller's rule may make a new order in each pass. */
    private static final int KEPT_ORDERS = 4;

    final ClusterState state;
    final RunningJobs running;

    /** The jobs that ended at this instant. */
    public final IntArrayList ended = new IntArrayList();

    long wake;

    private final Workload work;
    private final Ranking ranking;
    private final ScoredQueue sorter;
    private final QueueState backlog;

    /** The queue for a second order. Refreshing the first would move its jobs away from their scores. */
    private final QueueState afterHeads;

    private final IdentityHashMap<Job, Deque<Integer>> offered = new IdentityHashMap<>();
    private final @Nullable NodeBackfill onNodes;

    /** The latest orders in which the rule tried jobs for backfilling, if it has any of its own. */
    private final Map<QueueOrder, Ranking> candidates = new HashMap<>();

    Dispatcher(ClusterState state, QueueOrder order) {
        this.state = state;

        work = state.work;
        backlog = new QueueState(state);
        afterHeads = new QueueState(state);
        ranking = Ranking.of(backlog, order);
        sorter = ranking instanceof ScoredQueue scored ? scored : new ScoredQueue(backlog, order);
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
        return Arrays.stream(ordered())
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
        ranking.reset();
        sorter.reset();
        if (!offered.isEmpty()) {
            offered.clear();
        }
    }

    public void begin(int job) {
        state.begin(job);
        running.add(job);
    }

    /** Starts jobs in order while they fit, and returns the first that does not; none where no job at all could start. */
    @CanIgnoreReturnValue
    public int startHeads() {
        while (state.waiting > 0 && state.machine.hasRoom()) {
            int head = ranking.head();
            if (head == ClusterState.NONE || !state.machine.fits(head)) {
                return head;
            }
            begin(head);
        }
        return ClusterState.NONE;
    }

    public void passHeadAfter(long wait) {
        int head = startHeads();
        if (head != ClusterState.NONE && state.now - work.submit[head] >= wait) {
            fill(ranking, Long.MAX_VALUE, 0);
        } else if (head != ClusterState.NONE) {
            wakeAt(work.submit[head] + wait);
        }
    }

    public void backfill(@Nullable QueueOrder tried) {
        int head = startHeads();
        if (head != ClusterState.NONE && onNodes != null) {
            ScoredQueue others = tried == null ? sorter : new ScoredQueue(afterHeads, tried);
            onNodes.pass(
                    Ints.concat(new int[] {head}, others.ordered(job -> job != head)),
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
            fill(tried == null ? ranking : rankingBy(tried), shadow - state.now, available - work.size[head]);
        }
    }

    /** Starts each job that fits and either ends within {@code window} or needs no more than the {@code spare} left. */
    private void fill(Ranking order, long window, int spare) {
        int extra = spare;
        while (state.machine.hasRoom() && state.waiting > 0) {
            int job = order.passing(window, extra);
            if (job == ClusterState.NONE) {
                return;
            }
            begin(job);
            extra -= work.estimate[job] > window ? work.size[job] : 0;
        }
    }

    private Ranking rankingBy(QueueOrder order) {
        if (candidates.size() >= KEPT_ORDERS && !candidates.containsKey(order)) {
            candidates.clear();
        }
        Ranking found = candidates.computeIfAbsent(order, unseen -> Ranking.of(new QueueState(state), order));
        found.reset();
        return found;
    }

    /** Returns the waiting jobs in queue order. */
    int[] ordered() {
        return ranking instanceof ArrivalOrder
                ? Arrays.copyOf(backlog.refresh().jobs, state.waiting)
                : sorter.ordered(job -> true);
    }
}
