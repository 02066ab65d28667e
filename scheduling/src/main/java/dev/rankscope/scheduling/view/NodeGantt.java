package dev.rankscope.scheduling.view;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Unit;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.engine.ClusterState;
import dev.rankscope.scheduling.engine.Demand;
import dev.rankscope.scheduling.engine.Node;
import dev.rankscope.scheduling.engine.NodeLayout;
import dev.rankscope.scheduling.engine.Nodes;
import dev.rankscope.scheduling.engine.Starts;
import dev.rankscope.scheduling.engine.Workload;
import java.util.ArrayList;
import java.util.List;

/** A Gantt chart with a row for each real node, in which a job's height is its share of the node. */
public final class NodeGantt {
    private static final int MOST_NODES = 64;
    private static final int MOST_BLOCKS = 12_000;

    /** The parts of a node's row. Most nodes have a number of GPUs that divides it. */
    private static final int LANES = 16;

    private NodeGantt() {}

    public static Chart of(Starts schedule, NodeLayout layout, Nodes placed, long until, String unit) {
        Workload work = schedule.work;
        int rows = Math.min(MOST_NODES, layout.nodes().size());
        long[][] busyUntil = new long[rows][LANES];
        List<Chart.Block> blocks = new ArrayList<>();
        for (int job : Order.by(work.count(), i -> schedule.start[i])) {
            long start = schedule.start[job];
            for (int node : start == ClusterState.NONE || start > until || blocks.size() >= MOST_BLOCKS
                    ? new int[0]
                    : placed.nodesOf(job)) {
                int needed =
                        node < rows ? lanes(layout.demand(job), layout.nodes().get(node)) : 0;
                for (int lane = 0; lane < LANES && needed > 0; lane++) {
                    int first = lane;
                    for (; lane < LANES && needed > 0 && busyUntil[node][lane] <= start; lane++, needed--) {
                        busyUntil[node][lane] = schedule.end(job);
                    }
                    if (lane > first) {
                        blocks.add(new Chart.Block(
                                work.jobs.get(job).id(),
                                work.jobs
                                        .get(job)
                                        .user()
                                        .map(user -> "user " + user)
                                        .orElse("jobs"),
                                ScheduleCharts.note(schedule, job, unit) + ", on "
                                        + layout.nodes().get(node).name(),
                                (double) start,
                                (double) Math.min(until, schedule.end(job)),
                                node + (double) first / LANES,
                                (double) (lane - first) / LANES));
                    }
                }
            }
        }
        String caption =
                "Each block is a job on one node, coloured by user. Its height is its share of the node's GPUs, or of its CPUs if it has none."
                        + (rows < layout.nodes().size() ? " Shown are the first " + rows + " nodes." : "")
                        + (blocks.size() >= MOST_BLOCKS ? " Later jobs are left out." : "");
        return new Chart.Blocks(
                new Chart.Labels("Gantt chart: " + schedule.name(), caption, ScheduleCharts.SINCE_START, "node"),
                Unit.SECONDS,
                layout.nodes().stream().limit(rows).map(Node::name).collect(toImmutableList()),
                ImmutableList.copyOf(blocks));
    }

    private static int lanes(Demand demand, Node node) {
        double share = demand.exclusive()
                ? 1
                : node.gpus() > 0 ? (double) demand.gpus() / node.gpus() : (double) demand.cpus() / node.cpus();
        return Math.max(1, (int) (LANES * share));
    }
}
