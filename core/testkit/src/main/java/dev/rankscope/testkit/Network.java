package dev.rankscope.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.internal.Ids;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Carries the calls of simulated ranks. Each ends when its last member has arrived and its transfer is done. */
final class Network {
    static final long ACTIVATIONS = 4 << 20;
    static final long GRADIENTS = 16 << 20;
    private static final long LATENCY = 30_000;
    private static final double BYTES_PER_NANO = 25;
    private static final long STREAM_GAP = 1_000;
    private static final Activity OPAQUE = Activity.of(Activity.Sort.KERNEL, "fused_exchange_kernel");

    private final Settings settings;
    private final List<Worker> workers;
    private final SplittableRandom random;
    private final Ids<Activity> activities = new Ids<>();

    /** When each member's stream for a group is free. */
    private final IdentityHashMap<SimulatedGroup, long[]> streams = new IdentityHashMap<>();

    Network(Settings settings, List<Worker> workers, SplittableRandom random) {
        this.settings = settings;
        this.workers = workers;
        this.random = random;
    }

    /** Makes a call that each member's compute waits for. */
    void collective(String type, SimulatedGroup group, IntToLongFunction bytesOfMember) {
        List<Worker> members = members(group);
        long[] launches = members.stream().mapToLong(Worker::launch).toArray();
        long end = members.stream().mapToLong(worker -> worker.now).max().orElseThrow()
                + Worker.LAUNCH_GAP
                + transfer(IntStream.range(0, launches.length)
                                .mapToLong(bytesOfMember)
                                .sum()
                        / launches.length);
        for (int i = 0; i < launches.length; i++) {
            Activity call = call(type, group, bytesOfMember.applyAsLong(i), -1);
            finish(members.get(i), launches[i], end, List.of(call));
        }
    }

    /** Makes two ranks meet in some sends and receives. */
    void exchange(Worker one, List<Activity> calls, Worker other, List<Activity> answers) {
        long launch = one.launch();
        long otherLaunch = other.launch();
        long end = Math.max(one.now, other.now) + Worker.LAUNCH_GAP + transfer(ACTIVATIONS);
        finish(one, launch, end, calls);
        finish(other, otherLaunch, end, answers);
    }

    private void finish(Worker worker, long launch, long end, List<Activity> calls) {
        long start = worker.now + Worker.LAUNCH_GAP;
        worker.issue(calls.get(0));
        worker.now = worker.observed(end);
        for (Activity call : calls) {
            worker.log.add(
                    settings.opaque && requireNonNull(call.group()).role().equals("tp") ? OPAQUE : call,
                    start,
                    worker.now,
                    -1,
                    launch);
        }
    }

    /** Queues a call on the group's own stream, behind the compute so far, and returns when it ends on each member. */
    @CanIgnoreReturnValue
    long[] queue(String type, SimulatedGroup group) {
        List<Worker> members = members(group);
        long[] launches = members.stream().mapToLong(Worker::launch).toArray();
        return queue(type, group, i -> launches[i], i -> members.get(i).now);
    }

    @CanIgnoreReturnValue
    long[] queue(String type, SimulatedGroup group, IntToLongFunction launch, IntToLongFunction ready) {
        List<Worker> members = members(group);
        long[] free = streams.computeIfAbsent(group, unused -> new long[members.size()]);
        Arrays.setAll(free, i -> Math.max(free[i] + STREAM_GAP, ready.applyAsLong(i) + Worker.LAUNCH_GAP));
        double slowdown = group.ranks().stream()
                .mapToDouble(rank -> settings.slowLinks.getOrDefault(rank, 1.0))
                .max()
                .orElse(1);
        long end = Longs.max(free) + (long) (slowdown * transfer(GRADIENTS));
        for (int i = 0; i < free.length; i++) {
            long start = free[i];
            free[i] = members.get(i).observed(end);
            members.get(i).log.add(call(type, group, GRADIENTS, -1), start, free[i], -1, launch.applyAsLong(i));
        }
        return free.clone();
    }

    /** Has each member of a ring send to the next and receive from the one before, beside its compute, and returns the ends. */
    long[] rotate(SimulatedGroup ring) {
        List<Worker> members = members(ring);
        int size = members.size();
        long[] launches = members.stream().mapToLong(Worker::launch).toArray();
        long[] starts = members.stream()
                .mapToLong(worker -> worker.now + Worker.LAUNCH_GAP)
                .toArray();
        long transfer = transfer(ACTIVATIONS);
        long[] ends = new long[size];
        for (int i = 0; i < size; i++) {
            int next = (i + 1) % size;
            int before = (i + size - 1) % size;
            ends[i] = members.get(i).observed(Longs.max(starts[before], starts[i], starts[next]) + transfer);
            members.get(i)
                    .log
                    .add(
                            call("send", ring, ACTIVATIONS, members.get(next).log.rank),
                            starts[i],
                            ends[i],
                            -1,
                            launches[i]);
            members.get(i)
                    .log
                    .add(
                            call("receive", ring, ACTIVATIONS, members.get(before).log.rank),
                            starts[i],
                            ends[i],
                            -1,
                            launches[i]);
        }
        return ends;
    }

    /** Makes each member's compute wait until a moment. */
    void await(SimulatedGroup group, long[] ends) {
        List<Worker> members = members(group);
        for (int i = 0; i < ends.length; i++) {
            members.get(i).now = Math.max(members.get(i).now, ends[i]);
        }
    }

    /** Makes each member's compute wait for all that is queued on the group's stream. */
    void drain(SimulatedGroup group) {
        await(group, streams.getOrDefault(group, new long[0]));
    }

    List<Worker> members(SimulatedGroup group) {
        return Lists.transform(group.ranks().asList(), workers::get);
    }

    /** Millions of events share a few instances. */
    Activity call(String type, SimulatedGroup group, long bytes, int peer) {
        return activities.get(activities.of(Activity.call(type, group, bytes, peer)));
    }

    private long transfer(long bytes) {
        return (long) ((LATENCY + bytes / BYTES_PER_NANO) * Math.max(0.5, 1 + settings.noise * random.nextGaussian()));
    }
}
