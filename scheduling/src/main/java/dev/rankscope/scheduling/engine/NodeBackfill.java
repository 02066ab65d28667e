package dev.rankscope.scheduling.engine;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Backfilling on nodes, for every policy. A pass goes through the queue in order, starts what fits without running into
 * a reservation, and reserves whole nodes for what does not. Each pass begins with an empty plan.
 */
public final class NodeBackfill {
    /** Slurm supposes running jobs to end in batches, the first of which is this many seconds wide. Each further one doubles. */
    private static final long FIRST_BATCH = 30;

    private static final int MOST_IN_BATCH = 200;

    /**
     * How far and how finely a pass plans, in seconds.
     *
     * @param coarse whether running jobs are supposed to end in Slurm's batches
     */
    public record Plan(long window, long resolution, boolean coarse) {
        static final Plan EXACT = new Plan(Workload.LARGEST_TIME, 1, false);
    }

    /** What a policy decides in a pass. */
    public interface Rules {
        /** Returns whether a limit lets a job start or reserve. Within a pass it may only turn false. */
        default boolean allows(int job) {
            return true;
        }

        /** Is asked once for each job that cannot start. */
        boolean mayReserve(int job);

        default void started(int job) {}
    }

    private final Dispatcher dispatcher;
    private final Nodes nodes;
    private final Workload work;

    /** Each node's reservations as starts and ends, in order. */
    private final LongArrayList[] reserved;

    /** The first start and the last end of those, which answer most questions without a look at the list. */
    private final long[] firstStart;

    private final long[] lastEnd;

    private final IntArrayList touched = new IntArrayList();
    private final long[] @Nullable [] batchEnds;
    private final long[] earliest;
    /** The soonest of those, in order, as many as the job needs. */
    private final long[] soonest;

    NodeBackfill(Dispatcher dispatcher, Nodes nodes) {
        this.dispatcher = dispatcher;
        this.nodes = nodes;
        work = dispatcher.state.work;
        reserved = Stream.generate(LongArrayList::new)
                .limit(nodes.layout.nodes().size())
                .toArray(LongArrayList[]::new);
        earliest = new long[reserved.length];
        batchEnds = new long[nodes.layout.partitions().size()][];
        soonest = new long[reserved.length];
        firstStart = new long[reserved.length];
        lastEnd = new long[reserved.length];
    }

    public void pass(int[] queue, Plan plan, Rules rules) {
        long now = dispatcher.now();
        for (int i = 0; i < touched.size(); i++) {
            reserved[touched.get(i)].elementsCount = 0;
            lastEnd[touched.get(i)] = 0;
        }
        touched.elementsCount = 0;
        Arrays.fill(batchEnds, null);
        int last = queue.length - 1;
        for (int i = 0; ; i++) {
            // Reservations matter only to later jobs that could start, so the pass ends with the last of those.
            while (last >= i && !(canStart(queue[last], now) && rules.allows(queue[last]))) {
                last--;
            }
            if (last < i) {
                return;
            }
            int job = queue[i];
            if (!rules.allows(job)) {
                continue;
            }
            if (nodes.choose(job, node -> unreservedFrom(node, now, work.estimate[job]) == now)) {
                dispatcher.begin(job);
                rules.started(job);
            } else if (rules.mayReserve(job)) {
                reserve(job, now, plan);
            }
        }
    }

    private boolean canStart(int job, long now) {
        Nodes.View view = nodes.view(job);
        int needed = nodes.layout.countOf().get(job);
        for (int position = view.openCount < needed ? -1 : view.open.nextSetBit(0);
                position >= 0 && needed > 0;
                position = view.open.nextSetBit(position + 1)) {
            needed -= unreservedFrom(view.nodes[position], now, work.estimate[job]) == now ? 1 : 0;
        }
        return needed == 0;
    }

    /** Returns the first time from which nobody has reserved a node for so long. */
    private long unreservedFrom(int node, long from, long length) {
        if (from >= lastEnd[node] || from <= firstStart[node] - length) {
            return from;
        }
        LongArrayList times = reserved[node];
        long start = from;
        for (int i = 0; i < times.elementsCount && times.buffer[i] - length < start; i += 2) {
            start = Math.max(start, times.buffer[i + 1]);
        }
        return start;
    }

    /** Moves the start on to when enough nodes are next free, until they all are so at once. */
    private void reserve(int job, long now, Plan plan) {
        Nodes.View view = nodes.view(job);
        int count = nodes.layout.countOf().get(job);
        int size = view.nodes.length;
        long length = work.estimate[job];
        long[] ready = view.ready;

        Arrays.fill(earliest, 0, size, -1);
        for (long start = now; start - now <= plan.window; ) {
            Arrays.fill(soonest, 0, count, Nodes.NEVER);
            long next = Nodes.NEVER;
            for (int i = 0; i < size; i++) {
                // A node that is ready too late to be among the soonest needs no closer look.
                if (ready[i] <= next) {
                    if (earliest[i] < start) {
                        earliest[i] = unreservedFrom(view.nodes[i], Math.max(start, ready[i]), length);
                    }
                    if (earliest[i] < next) {
                        int at = count - 1;
                        for (; at > 0 && soonest[at - 1] > earliest[i]; at--) {
                            soonest[at] = soonest[at - 1];
                        }
                        soonest[at] = earliest[i];
                        next = soonest[count - 1];
                    }
                }
            }
            if (next == start) {
                book(job, view, start, plan);
                return;
            }
            start = plan.coarse && dispatcher.running.isExpectedToEnd(next)
                    ? endOfBatch(nodes.layout.demand(job).partition(), next)
                    : next;
        }
    }

    private void book(int job, Nodes.View view, long start, Plan plan) {
        IntArrayList candidates = new IntArrayList();
        for (int i = 0; i < view.nodes.length; i++) {
            if (earliest[i] == start) {
                candidates.add(view.nodes[i]);
            }
        }
        long from = start - (start + work.origin) % plan.resolution;
        long end = start + work.estimate[job];
        for (int node : Placement.choose(
                nodes.layout.nodes(), candidates, nodes.layout.countOf().get(job))) {
            LongArrayList times = reserved[node];
            int at = times.size();
            while (at > 0 && times.get(at - 2) > from) {
                at -= 2;
            }
            times.insert(at, end - (end + work.origin) % plan.resolution);
            times.insert(at, from);
            firstStart[node] = times.get(0);
            lastEnd[node] = Math.max(lastEnd[node], times.get(at + 1));
            touched.add(node);
        }
    }

    private long endOfBatch(int partition, long time) {
        long[] ends = batchEnds[partition];
        if (ends == null) {
            ends = batches(partition);
            batchEnds[partition] = ends;
        }
        int found = Arrays.binarySearch(ends, time);
        return found >= 0 || -found - 1 == ends.length ? time : ends[-found - 1];
    }

    private long[] batches(int partition) {
        RunningJobs running = dispatcher.running;
        LongArrayList ends = new LongArrayList();
        long width = FIRST_BATCH / 2;
        long first = Long.MIN_VALUE;
        int size = 0;
        for (int i = 0; i < running.count(); i++) {
            if (nodes.runsIn(running.job(i), partition)) {
                long end = running.expectedEnd(i);
                if (ends.isEmpty() || end > first + width || size++ == MOST_IN_BATCH) {
                    ends.add(end);
                    first = end;
                    width = Math.min(2 * width, Workload.LARGEST_TIME);
                    size = 0;
                }
                ends.set(ends.size() - 1, end);
            }
        }
        return ends.toArray();
    }
}
