package dev.rankscope.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Runs the workers of a cluster through their schedule, and makes them wait for each other. */
final class Engine {

    /** A pass if {@code neighbour} is 0; otherwise an exchange with the next (1) or the previous (-1) stage. */
    private record Action(int neighbour, boolean forward, int microBatch, boolean sends, boolean receives) {
        static Action pass(boolean forward, int microBatch) {
            return new Action(0, forward, microBatch, false, false);
        }

        static Action exchange(int neighbour, boolean sends, boolean receives) {
            return new Action(neighbour, false, 0, sends, receives);
        }
    }

    final List<Worker> workers;

    private final Settings settings;
    private final SplittableRandom random;
    private final SimulatedGroup world;
    private final Map<String, SimulatedGroup> groupOfMember = new HashMap<>();
    private final Network network;
    private final Passes passes;
    private int groups;

    Engine(Settings settings) {
        this.settings = settings;
        random = new SplittableRandom(settings.seed).split();
        workers = IntStream.range(0, settings.size())
                .mapToObj(rank -> new Worker(settings, rank))
                .toList();
        network = new Network(settings, workers, random);
        passes = new Passes(settings, network, this::group);
        world = declare("default_group", 0, 1, settings.size());
        for (int rank = 0; rank < settings.size(); rank++) {
            if (settings.tp > 1 && rank % settings.tp == 0) {
                declare("tp", rank, 1, settings.tp);
            }
            if (settings.dp > 1 && settings.replica(rank) == 0) {
                declare("dp", rank, settings.tp, settings.dp);
            }
            if (settings.experts && settings.replica(rank) == 0) {
                declare("ep", rank, settings.tp, settings.dp);
            }
            if (settings.ring > 1 && settings.replica(rank) % settings.ring == 0) {
                declare("cp", rank, settings.tp, settings.ring);
            }
            if (settings.pp > 1 && settings.stage(rank) == 0) {
                declare("pp", rank, settings.tp * settings.dp, settings.pp);
            }
        }
        List<List<Action>> schedule =
                IntStream.range(0, settings.pp).mapToObj(this::actions).toList();
        for (int step = 1 - settings.hiddenSteps(); step <= settings.steps; step++) {
            Workers.checkInterrupted();
            runStep(step, schedule);
        }
    }

    SimulatedGroup group(String role, int rank) {
        return requireNonNull(groupOfMember.get(role + rank));
    }

    @CanIgnoreReturnValue
    private SimulatedGroup declare(String role, int first, int stride, int count) {
        SimulatedGroup group = new SimulatedGroup(
                "group_name_" + groups++,
                role,
                ImmutableSortedSet.copyOf(
                        IntStream.range(0, count).map(i -> first + i * stride).iterator()));
        for (int rank : group.ranks()) {
            groupOfMember.put(role + rank, group);
            workers.get(rank).log.groups.add(group);
        }
        return group;
    }

    /** Returns a stage's actions. In 1F1B a send is fused with the next receive, or both ends would wait for ever. */
    private List<Action> actions(int stage) {
        int count = settings.microBatches;
        int warmUp = settings.schedule == Cluster.Schedule.GPIPE && settings.pp > 1
                ? count
                : Math.min(count, settings.pp - stage - 1);
        List<Action> actions = new ArrayList<>();
        for (int i = 0; i < warmUp; i++) {
            Collections.addAll(
                    actions, Action.exchange(-1, false, true), Action.pass(true, i), Action.exchange(1, true, false));
        }
        if (warmUp < count) {
            actions.add(Action.exchange(-1, false, true));
        }
        for (int i = warmUp; i < count; i++) {
            Collections.addAll(
                    actions,
                    Action.pass(true, i),
                    Action.exchange(1, true, true),
                    Action.pass(false, i - warmUp),
                    Action.exchange(-1, true, i + 1 < count));
        }
        for (int i = count - warmUp; i < count; i++) {
            Collections.addAll(
                    actions, Action.exchange(1, false, true), Action.pass(false, i), Action.exchange(-1, true, false));
        }
        actions.removeIf(action -> stage + action.neighbour < 0 || stage + action.neighbour >= settings.pp);
        return actions;
    }

    private void runStep(int step, List<List<Action>> schedule) {
        double[] lengths = new double[settings.dp];
        Arrays.setAll(
                lengths,
                replica -> Math.exp(settings.lengthSpread * random.nextGaussian()
                        - settings.lengthSpread * settings.lengthSpread / 2));
        workers.forEach(worker -> worker.beginStep(step, lengths[settings.replica(worker.log.rank)]));
        int together = settings.couplesReplicas() ? settings.dp : 1;
        for (int replica = 0; replica < settings.dp; replica += together) {
            runPipelines(replica, together, schedule);
        }
        for (int rank = 0; rank < settings.size() && settings.dp > 1; rank++) {
            if (settings.replica(rank) == 0) {
                reduceGradients(group("dp", rank));
            }
        }
        if (settings.pp > 1) {
            network.collective("allReduce", world, member -> 4);
        }
        workers.forEach(Worker::endStep);
    }

    /** Runs the pipelines of so many replicas, which do the same things in the same order. */
    private void runPipelines(int replica, int count, List<List<Action>> schedule) {
        List<Deque<Action>> left =
                schedule.stream().<Deque<Action>>map(ArrayDeque::new).toList();
        IntFunction<List<Worker>> ofStage =
                stage -> workers.subList(settings.rank(stage, replica, 0), settings.rank(stage, replica + count, 0));
        while (left.stream().anyMatch(actions -> !actions.isEmpty())) {
            for (int stage = 0; stage < settings.pp; stage++) {
                Deque<Action> actions = left.get(stage);
                while (!actions.isEmpty() && actions.element().neighbour == 0) {
                    Action pass = actions.remove();
                    passes.run(ofStage.apply(stage), pass.forward, pass.microBatch);
                }
                Action before = stage == 0 ? null : left.get(stage - 1).peek();
                if (before != null
                        && before.neighbour == 1
                        && !actions.isEmpty()
                        && actions.element().neighbour == -1) {
                    exchange(
                            ofStage.apply(stage - 1),
                            left.get(stage - 1).remove(),
                            ofStage.apply(stage),
                            actions.remove());
                }
            }
        }
    }

    private void exchange(List<Worker> upper, Action down, List<Worker> lower, Action up) {
        for (int i = 0; i < upper.size(); i++) {
            network.exchange(
                    upper.get(i), calls(down, lower.get(i).log.rank), lower.get(i), calls(up, upper.get(i).log.rank));
        }
    }

    private List<Activity> calls(Action exchange, int peer) {
        List<String> types = settings.batched
                ? List.of("batchSendRecv")
                : !exchange.sends
                        ? List.of("receive")
                        : exchange.receives ? List.of("send", "receive") : List.of("send");
        return types.stream()
                .map(type -> network.call(type, group("pp", peer), Network.ACTIVATIONS, settings.batched ? -1 : peer))
                .toList();
    }

    /** Reduces a bucket for each layer, one after the other on the group's stream. Sharded gradients are on their way already. */
    private void reduceGradients(SimulatedGroup group) {
        List<Worker> members = network.members(group);
        for (int layer = 0; layer < settings.layers && !settings.sharded; layer++) {
            int at = layer;
            if (settings.overlap) {
                network.queue(
                        "allReduce",
                        group,
                        i -> members.get(i).gradientsLaunched[at],
                        i -> members.get(i).gradientsReady[at]);
            } else {
                network.queue("allReduce", group);
            }
        }
        network.drain(group);
    }
}
