package dev.rankscope.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.Ids;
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
import java.util.stream.IntStream;

/** Runs the workers of a cluster through their schedule, and makes them wait for each other. */
final class Engine {
    private static final long ACTIVATIONS = 4 << 20;
    private static final long GRADIENTS = 16 << 20;
    private static final long LATENCY = 30_000;
    private static final double BYTES_PER_NANO = 25;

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
    private final Ids<Activity> activities = new Ids<>();
    private int groups;

    Engine(Settings settings) {
        this.settings = settings;
        random = new SplittableRandom(settings.seed).split();
        workers = IntStream.range(0, settings.size())
                .mapToObj(rank -> new Worker(settings, rank))
                .toList();
        world = declare("default_group", 0, 1, settings.size());
        for (int rank = 0; rank < settings.size(); rank++) {
            if (settings.tp > 1 && rank % settings.tp == 0) {
                declare("tp", rank, 1, settings.tp);
            }
            if (settings.dp > 1 && settings.replica(rank) == 0) {
                declare("dp", rank, settings.tp, settings.dp);
            }
            if (settings.pp > 1 && settings.stage(rank) == 0) {
                declare("pp", rank, settings.tp * settings.dp, settings.pp);
            }
        }
        List<List<Action>> schedule =
                IntStream.range(0, settings.pp).mapToObj(this::actions).toList();
        for (int step = 1; step <= settings.steps; step++) {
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
        for (int replica = 0; replica < settings.dp; replica++) {
            runPipeline(replica, schedule);
        }
        for (int rank = 0; rank < settings.size() && settings.dp > 1; rank++) {
            if (settings.replica(rank) == 0) {
                reduceGradients(group("dp", rank));
            }
        }
        if (settings.pp > 1) {
            collective("allReduce", world, 4);
        }
        workers.forEach(Worker::endStep);
    }

    private void runPipeline(int replica, List<List<Action>> schedule) {
        List<Deque<Action>> left =
                schedule.stream().<Deque<Action>>map(ArrayDeque::new).toList();
        while (left.stream().anyMatch(actions -> !actions.isEmpty())) {
            for (int stage = 0; stage < settings.pp; stage++) {
                Deque<Action> actions = left.get(stage);
                while (!actions.isEmpty() && actions.element().neighbour == 0) {
                    pass(settings.rank(stage, replica, 0), actions.remove());
                }
                Action before = stage == 0 ? null : left.get(stage - 1).peek();
                if (before != null
                        && before.neighbour == 1
                        && !actions.isEmpty()
                        && actions.element().neighbour == -1) {
                    exchange(
                            settings.rank(stage - 1, replica, 0),
                            left.get(stage - 1).remove(),
                            settings.rank(stage, replica, 0),
                            actions.remove());
                }
            }
        }
    }

    private void pass(int first, Action pass) {
        List<Worker> shards = workers.subList(first, first + settings.tp);
        for (int layer = 0; layer < settings.layers; layer++) {
            for (Worker shard : shards) {
                shard.layer(pass.forward, pass.microBatch, layer);
            }
            if (settings.tp > 1) {
                collective(pass.forward ? "allGather" : "reduceScatter", group("tp", first), ACTIVATIONS);
            }
            for (Worker shard : shards) {
                shard.gradientsReady[layer] = shard.now;
            }
        }
    }

    private void collective(String type, SimulatedGroup group, long bytes) {
        Activity call = shared(Activity.call(type, group, bytes, -1));
        long end = transfer(bytes);
        long latest = 0;
        for (int rank : group.ranks()) {
            latest = Math.max(latest, workers.get(rank).now + Worker.LAUNCH_GAP);
        }
        for (int rank : group.ranks()) {
            finish(workers.get(rank), latest + end, List.of(call));
        }
    }

    private void exchange(int upper, Action down, int lower, Action up) {
        for (int shard = 0; shard < settings.tp; shard++) {
            Worker one = workers.get(upper + shard);
            Worker other = workers.get(lower + shard);
            long end = Math.max(one.now, other.now) + Worker.LAUNCH_GAP + transfer(ACTIVATIONS);
            finish(one, end, calls(down, other.log.rank));
            finish(other, end, calls(up, one.log.rank));
        }
    }

    private List<Activity> calls(Action exchange, int peer) {
        List<String> types = settings.batched
                ? List.of("batchSendRecv")
                : !exchange.sends
                        ? List.of("receive")
                        : exchange.receives ? List.of("send", "receive") : List.of("send");
        return types.stream()
                .map(type -> shared(Activity.call(type, group("pp", peer), ACTIVATIONS, settings.batched ? -1 : peer)))
                .toList();
    }

    private static void finish(Worker worker, long end, List<Activity> calls) {
        long start = worker.now + Worker.LAUNCH_GAP;
        worker.issue(calls.get(0));
        worker.now = worker.observed(end);
        calls.forEach(call -> worker.log.add(call, start, worker.now, -1));
    }

    /** Reduces a bucket for each layer, one after the other on the group's stream. */
    private void reduceGradients(SimulatedGroup group) {
        List<Worker> members = group.ranks().stream().map(workers::get).toList();
        Activity call = shared(Activity.call("allReduce", group, GRADIENTS, -1));
        double slowdown = group.ranks().stream()
                .mapToDouble(rank -> settings.slowLinks.getOrDefault(rank, 1.0))
                .max()
                .orElse(1);
        long[] free = new long[members.size()];
        for (int layer = 0; layer < settings.layers; layer++) {
            for (int i = 0; i < free.length; i++) {
                free[i] = Math.max(
                        free[i] + 1_000,
                        (settings.overlap ? members.get(i).gradientsReady[layer] : members.get(i).now)
                                + Worker.LAUNCH_GAP);
            }
            long end = Longs.max(free) + (long) (slowdown * transfer(GRADIENTS));
            for (int i = 0; i < free.length; i++) {
                long start = free[i];
                free[i] = members.get(i).observed(end);
                members.get(i).log.add(call, start, free[i], -1);
            }
        }
        for (int i = 0; i < free.length; i++) {
            members.get(i).now = Math.max(members.get(i).now, free[i]);
        }
    }

    private long transfer(long bytes) {
        return (long) ((LATENCY + bytes / BYTES_PER_NANO) * Math.max(0.5, 1 + settings.noise * random.nextGaussian()));
    }

    /** Millions of events share a few instances. */
    private Activity shared(Activity activity) {
        return activities.get(activities.of(activity));
    }
}
