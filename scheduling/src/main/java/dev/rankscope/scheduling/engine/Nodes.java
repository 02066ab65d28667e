package dev.rankscope.scheduling.engine;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import com.carrotsearch.hppc.IntArrayList;
import com.google.common.primitives.ImmutableIntArray;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nodes with CPUs, GPUs and memory, which jobs share. */
public final class Nodes implements Machine {
    /** The ready time of a node on which a demand fits already. */
    static final long NOW = 0;

    static final long NEVER = Long.MAX_VALUE;

    private static final int[] NOWHERE = {};

    /** Cells in all views together; past this they are dropped and rebuilt on demand. It is 128 MB. */
    private static final long MOST_CELLS = 1 << 24;

    final NodeLayout layout;
    private final Workload work;
    private final long[] cpus;
    private final long[] gpus;
    private final long[] megabytes;

    /** Each node's jobs, the first expected to end first. */
    private final IntArrayList[] running;

    private final long[] expectedEnd;
    private final int[] @Nullable [] placed;
    private final int[][] members;

    /** For each partition, every node's position among its members, or -1. */
    private final int[][] positions;

    /** The nodes in the order in which they changed, so that a view catches up on those alone. */
    private final IntArrayList changes = new IntArrayList();

    private final @Nullable View[] views;
    private long cells;

    /** When each node of a partition has room for one demand, if running jobs end at their limits. */
    final class View {
        final int[] nodes;
        final long[] ready;

        /** The positions that have room now, and their number. */
        final BitSet open = new BitSet();

        int openCount;
        private final Demand demand;
        private int seen = -1;

        View(Demand demand) {
            this.demand = demand;
            nodes = members[demand.partition()];
            ready = new long[nodes.length];
        }

        void catchUp() {
            if (seen < 0 || changes.size() - seen > nodes.length) {
                IntStream.range(0, nodes.length).forEach(this::update);
            } else {
                for (int i = seen; i < changes.size(); i++) {
                    int position = positions[demand.partition()][changes.buffer[i]];
                    if (position >= 0) {
                        update(position);
                    }
                }
            }
            seen = changes.size();
        }

        private void update(int position) {
            ready[position] = readyTime(nodes[position], demand);
            if (open.get(position) != (ready[position] == NOW)) {
                open.flip(position);
                openCount += ready[position] == NOW ? 1 : -1;
            }
        }
    }

    public Nodes(Workload work, NodeLayout layout) {
        this.work = work;
        this.layout = layout;
        cpus = layout.nodes().stream().mapToLong(Node::cpus).toArray();
        gpus = layout.nodes().stream().mapToLong(Node::gpus).toArray();
        megabytes = layout.nodes().stream().mapToLong(Node::megabytes).toArray();
        running = Stream.generate(IntArrayList::new).limit(cpus.length).toArray(IntArrayList[]::new);
        expectedEnd = new long[work.count()];
        placed = new int[work.count()][];
        members = layout.partitions().stream().map(ImmutableIntArray::toArray).toArray(int[][]::new);
        positions = new int[members.length][cpus.length];
        for (int partition = 0; partition < members.length; partition++) {
            Arrays.fill(positions[partition], -1);
            for (int position = 0; position < members[partition].length; position++) {
                positions[partition][members[partition][position]] = position;
            }
        }
        views = new View[layout.demands().size()];
    }

    private long readyTime(int node, Demand demand) {
        Node whole = layout.nodes().get(node);
        if (!demand.fits(whole)) {
            return NEVER;
        }
        long freeCpus = cpus[node];
        long freeGpus = gpus[node];
        long freeMemory = megabytes[node];
        long time = NOW;
        for (int i = 0;
                i < running[node].size()
                        && (demand.exclusive()
                                || freeCpus < demand.cpus()
                                || freeGpus < demand.gpus()
                                || freeMemory < demand.megabytes());
                i++) {
            int job = running[node].buffer[i];
            Demand held = layout.demand(job);
            freeCpus += held.exclusive() ? whole.cpus() : held.cpus();
            freeGpus += held.exclusive() ? whole.gpus() : held.gpus();
            freeMemory += held.megabytes();
            time = expectedEnd[job];
        }
        return time;
    }

    View view(int job) {
        View view = views[layout.demandOf().get(job)];
        if (view == null) {
            if (cells > MOST_CELLS) {
                Arrays.fill(views, null);
                cells = 0;
            }
            view = new View(layout.demand(job));
            views[layout.demandOf().get(job)] = view;
            cells += view.nodes.length;
        }
        view.catchUp();
        return view;
    }

    @Override
    public boolean admits(int job) {
        return layout.countOf().get(job) > 0;
    }

    @Override
    public boolean hasRoom() {
        return true;
    }

    @Override
    public boolean fits(int job) {
        return view(job).openCount >= layout.countOf().get(job);
    }

    /** Returns whether a job's partition has enough free in all, be it scattered over too many nodes. */
    public boolean hasEnoughInAll(int job) {
        Demand demand = layout.demand(job);
        long count = layout.countOf().get(job);
        BiPredicate<long[], Long> enough = (free, each) -> Arrays.stream(members[demand.partition()])
                        .mapToLong(node -> free[node])
                        .sum()
                >= count * each;
        return enough.test(cpus, demand.cpus())
                && enough.test(gpus, demand.gpus())
                && enough.test(megabytes, demand.megabytes());
    }

    /** Chooses a job's nodes for {@link #take} among those that have room now and pass a test, and returns whether there are enough. */
    public boolean choose(int job, IntPredicate usable) {
        View view = view(job);
        if (view.openCount < layout.countOf().get(job)) {
            return false;
        }
        IntArrayList candidates = new IntArrayList();
        for (int position = view.open.nextSetBit(0); position >= 0; position = view.open.nextSetBit(position + 1)) {
            if (usable.test(view.nodes[position])) {
                candidates.add(view.nodes[position]);
            }
        }
        boolean enough = candidates.size() >= layout.countOf().get(job);
        placed[job] = enough
                ? Placement.choose(layout.nodes(), candidates, layout.countOf().get(job))
                : null;
        return enough;
    }

    @Override
    public void take(int job, long now) {
        checkState(placed[job] != null || choose(job, node -> true), "Job %s does not fit", job);
        expectedEnd[job] = now + work.estimate[job];
        for (int node : nodesOf(job)) {
            int at = running[node].size();
            while (at > 0 && expectedEnd[running[node].get(at - 1)] > expectedEnd[job]) {
                at--;
            }
            running[node].insert(at, job);
            change(node, job, -1);
        }
    }

    @Override
    public void release(int job) {
        for (int node : nodesOf(job)) {
            running[node].removeFirst(job);
            change(node, job, 1);
        }
    }

    private void change(int node, int job, int sign) {
        Demand demand = layout.demand(job);
        cpus[node] += sign * (demand.exclusive() ? layout.nodes().get(node).cpus() : demand.cpus());
        gpus[node] += sign * (demand.exclusive() ? layout.nodes().get(node).gpus() : demand.gpus());
        megabytes[node] += sign * demand.megabytes();
        changes.add(node);
    }

    /** Returns the positions of a job's nodes; none before they are chosen. */
    public int[] nodesOf(int job) {
        return requireNonNullElse(placed[job], NOWHERE);
    }

    boolean runsIn(int job, int partition) {
        if (members[partition].length == cpus.length) {
            return true;
        }
        for (int node : nodesOf(job)) {
            if (positions[partition][node] >= 0) {
                return true;
            }
        }
        return false;
    }
}
