package dev.rankscope.testkit;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Runs forward and backward passes, layer by layer, with the calls that each sort of parallelism puts into a layer. */
final class Passes {
    /** The share of a layer that is its experts, where it has them. */
    private static final double EXPERT_SHARE = 0.6;

    private final Settings settings;
    private final Network network;
    private final BiFunction<String, Integer, SimulatedGroup> groupOf;
    private final SplittableRandom routing;

    Passes(Settings settings, Network network, BiFunction<String, Integer, SimulatedGroup> groupOf) {
        this.settings = settings;
        this.network = network;
        this.groupOf = groupOf;
        routing = new SplittableRandom(settings.seed + 1).split();
    }

    /** Runs a pass on some ranks of one stage, which include every member of each group that meets within it. */
    void run(List<Worker> workers, boolean forward, int microBatch) {
        List<SimulatedGroup> shards = groups(settings.sharded, "dp", workers);
        List<SimulatedGroup> tensors = groups(settings.tp > 1, "tp", workers);
        List<long[]> gathered =
                shards.stream().map(group -> network.queue("allGather", group)).toList();
        for (int layer = 0; layer < settings.layers; layer++) {
            int at = layer;
            workers.forEach(worker -> worker.beginLayer(forward, microBatch, at));
            // The next layer's weights are fetched while this one computes.
            List<long[]> needed = gathered;
            gathered = layer + 1 < settings.layers
                    ? shards.stream()
                            .map(group -> network.queue("allGather", group))
                            .toList()
                    : List.of();
            IntStream.range(0, shards.size()).forEach(i -> network.await(shards.get(i), needed.get(i)));
            attend(workers, forward);
            groups(settings.experts, "ep", workers).forEach(group -> route(group, forward));
            workers.forEach(worker -> worker.endLayer(forward, at));
            tensors.forEach(group ->
                    network.collective(forward ? "allGather" : "reduceScatter", group, member -> Network.ACTIVATIONS));
            if (!forward) {
                shards.forEach(group -> network.queue("reduceScatter", group));
                workers.forEach(worker -> worker.noteGradients(at));
            }
        }
    }

    private List<SimulatedGroup> groups(boolean used, String role, List<Worker> workers) {
        return !used
                ? List.of()
                : workers.stream()
                        .map(worker -> groupOf.apply(role, worker.log.rank))
                        .distinct()
                        .toList();
    }

    /** In a ring, each chunk of keys is passed on while it is being used. */
    private void attend(List<Worker> workers, boolean forward) {
        for (int chunk = 0; chunk < settings.ring; chunk++) {
            List<SimulatedGroup> rings = groups(chunk + 1 < settings.ring, "cp", workers);
            List<long[]> ends = rings.stream().map(network::rotate).toList();
            workers.forEach(
                    worker -> worker.compute(forward, (settings.experts ? 1 - EXPERT_SHARE : 1) / settings.ring));
            IntStream.range(0, rings.size()).forEach(i -> network.await(rings.get(i), ends.get(i)));
        }
    }

    /** The tokens that a hot expert gets, the others lack. */
    private void route(SimulatedGroup group, boolean forward) {
        List<Worker> members = network.members(group);
        int hot = settings.hotReplica.orElse(routing.nextInt(members.size()));
        double mean = (settings.hotTokens + members.size() - 1) / members.size();
        IntToDoubleFunction tokens = member -> (member == hot ? settings.hotTokens : 1) / mean;
        network.collective(
                "allToAll", group, member -> 2 * (long) (Network.ACTIVATIONS * tokens.applyAsDouble(member) / 2));
        IntStream.range(0, members.size())
                .forEach(member -> members.get(member).compute(forward, EXPERT_SHARE * tokens.applyAsDouble(member)));
        network.collective("allToAll", group, member -> Network.ACTIVATIONS);
    }
}
