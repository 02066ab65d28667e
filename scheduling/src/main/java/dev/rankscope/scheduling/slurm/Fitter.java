package dev.rankscope.scheduling.slurm;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.Request;
import dev.rankscope.scheduling.Resources;
import dev.rankscope.scheduling.engine.Demand;
import dev.rankscope.scheduling.engine.Node;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Works out what a job takes of each node. */
final class Fitter {
    private final SlurmConfig config;
    private final boolean sizeIsGpus;
    private final boolean countsGpus;
    private final Map<List<Object>, Optional<Request>> known = new HashMap<>();

    private final Map<String, Node> byName;

    Fitter(SlurmConfig config, boolean sizeIsGpus, boolean countsGpus) {
        this.config = config;
        this.sizeIsGpus = sizeIsGpus;
        this.countsGpus = countsGpus;
        byName = Maps.uniqueIndex(config.nodes, Node::name);
    }

    /** A job that had not ended is taken to run for half of what its limit still allowed. */
    Optional<Job> fit(Job job, boolean finished) {
        int position = config.partitionOf(job);
        SlurmConfig.Partition partition = config.partitions.get(position);
        long limit = job.limit()
                .orElseGet(() -> partition.values().seconds(partition.values().seconds(0, "maxtime"), "defaulttime"));
        long soFar = Math.max(0, job.runTime());
        long run = Math.max(1, finished ? soFar : soFar + Math.max(0, limit - soFar) / 2);
        Request stated = job.request()
                .orElseGet(() -> Request.of(new Resources(
                        1, sizeIsGpus ? 1 : Math.max(0, job.size()), sizeIsGpus ? Math.max(0, job.size()) : 0, 0)));
        boolean exclusive = isExclusive(stated, partition);
        return known.computeIfAbsent(
                        List.of(position, stated.requested(), stated.allocated(), exclusive),
                        unseen -> settle(stated, position, exclusive))
                .map(request -> {
                    Resources held = request.allocated().orElseThrow();
                    return job.withLimit(limit)
                            .withWork(run, Ints.saturatedCast(countsGpus ? held.gpus() : held.cpus()))
                            .withRequest(new Request(
                                    request.requested(), request.allocated(), request.exclusive(), stated.nodeList()));
                });
    }

    private Optional<Request> settle(Request stated, int position, boolean exclusive) {
        List<Node> nodes = members(config, config.partitions.get(position)).toList();
        Resources asked = stated.requested();
        Resources held = stated.allocated().orElse(asked);

        // A job that never started may have asked for tasks, which Slurm spreads over as many nodes as they need.
        for (int count = held.nodes();
                count <= (stated.allocated().isPresent() ? Math.min(held.nodes(), nodes.size()) : nodes.size());
                count++) {
            Request request = new Request(
                    new Resources(count, asked.cpus(), asked.gpus(), asked.megabytes()),
                    Optional.of(new Resources(count, held.cpus(), held.gpus(), held.megabytes())),
                    exclusive,
                    Optional.empty());
            if (nodes.stream().filter(demand(request, config, position)::fits).count() >= count) {
                return Optional.of(request);
            }
        }
        return Optional.empty();
    }

    /** More than was asked for is whole nodes if it fills them, and otherwise only rounding up to whole cores. */
    private boolean isExclusive(Request stated, SlurmConfig.Partition partition) {
        Resources held = stated.allocated().orElse(stated.requested());
        if (stated.exclusive() || held.cpus() <= stated.requested().cpus()) {
            return stated.exclusive();
        }
        List<Node> used = stated.nodeList().map(this::nodesIn).orElse(List.of());
        return used.size() == held.nodes()
                ? used.stream().mapToLong(Node::cpus).sum() <= held.cpus()
                : members(config, partition).anyMatch(node -> node.cpus() * held.nodes() <= held.cpus());
    }

    /** A list that was cut short names none. */
    private List<Node> nodesIn(String list) {
        try {
            return HostList.expand(list).stream()
                    .map(byName::get)
                    .filter(Objects::nonNull)
                    .toList();
        } catch (IllegalArgumentException e) {
            return List.of();
        }
    }

    private static Stream<Node> members(SlurmConfig config, SlurmConfig.Partition partition) {
        return partition.members().stream().mapToObj(config.nodes::get);
    }

    /** Each node gets an even share, with GPUs rounded up. A job that only unlike nodes can hold gets what the least of them has. */
    static Demand demand(Request request, SlurmConfig config, int position) {
        SlurmConfig.Partition partition = config.partitions.get(position);
        Resources total =
                request.exclusive() ? request.requested() : request.allocated().orElseThrow();
        int count = total.nodes();
        long megabytes = config.countsMemory && members(config, partition).anyMatch(node -> node.megabytes() > 1)
                ? total.megabytes()
                : 0;
        Demand even = new Demand(
                position,
                Math.max(1, total.cpus() / count),
                LongMath.divide(total.gpus(), count, RoundingMode.CEILING),
                megabytes / count,
                request.exclusive() || config.givesWholeNodes(partition));
        if (count == 1
                || members(config, partition).filter(even::fits).limit(count).count() == count) {
            return even;
        }
        List<Node> largest = members(config, partition)
                .sorted(Comparator.comparingLong(Node::gpus)
                        .thenComparingLong(Node::cpus)
                        .reversed())
                .limit(count)
                .toList();
        BiFunction<ToLongFunction<Node>, Long, Long> share = (resource, needed) -> {
            LongSummaryStatistics has = largest.stream().mapToLong(resource).summaryStatistics();
            return has.getSum() >= needed ? has.getMin() : Long.MAX_VALUE;
        };
        return new Demand(
                position,
                Math.min(even.cpus(), share.apply(Node::cpus, total.cpus())),
                Math.min(even.gpus(), share.apply(Node::gpus, total.gpus())),
                Math.min(even.megabytes(), share.apply(Node::megabytes, megabytes)),
                even.exclusive());
    }
}
