package dev.rankscope.collectives;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.data.Totals;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where a slow rank's time went, against its peers.
 *
 * @param label a stable name
 * @param phrase ends the sentence "Rank 5 is slow"
 * @param grown a sentence on the kernels or host slices that grew, or empty
 */
record Cause(String label, String phrase, String remedy, boolean confirmed, String grown) {
    private static final Pattern COMMUNICATION = Pattern.compile("gloo:|nccl:|_?c10d|record_param_comms|Hccl");

    /** {@code excess} is the rank's extra time in the chosen steps, and {@code inKernels} says that most of it is busy time. */
    static Cause of(PeerGroup group, int peer, IntPredicate steps, double excess, boolean inKernels) {
        Map<String, Double> growth = growth(group, peer, inKernels ? Compute::kernels : Compute::host, steps, excess);
        String grown = growth.isEmpty()
                ? ""
                : "What grew, per step: "
                        + growth.entrySet().stream()
                                .limit(3)
                                .map(entry -> Ascii.truncate(entry.getKey(), 70, "...") + " +"
                                        + Suspect.time(entry.getValue()))
                                .collect(Collectors.joining("; "))
                        + ".";
        Predicate<Predicate<String>> explains = names -> Maps.filterKeys(growth, names::test).values().stream()
                        .mapToDouble(time -> time)
                        .sum()
                > excess / 2;
        if (inKernels) {
            return new Cause(
                    "kernels",
                    "in its kernels",
                    "Check the device for throttling, errors and other processes, and that the rank gets no more data than its peers.",
                    true,
                    grown);
        } else if (explains.test(Compute::isDataLoading)) {
            return new Cause(
                    "data-loading",
                    "at loading data",
                    "Give its data loader more workers or prefetching, and check the storage that it reads.",
                    true,
                    grown);
        } else if (explains.test(Compute::isGarbageCollection)) {
            return new Cause(
                    "garbage-collection",
                    "because of garbage collection",
                    "Turn off automatic collection, and call gc.collect() at the same step on all ranks.",
                    true,
                    grown);
        } else if (group.hasKernels()) {
            return new Cause(
                    "idle-device",
                    "because its host leaves the device idle",
                    "Look for CPU contention on the host, and audit the process's CPU binding.",
                    explains.test(name -> true),
                    grown);
        } else if (group.ledger.hasCompute && busyGrowth(group, peer, steps) > excess / 2) {
            return new Cause(
                    "operators",
                    "in its operators",
                    "Check the host for other load and throttling, and that the rank gets no more data than its peers. Then audit the process's CPU binding.",
                    true,
                    grown);
        } else if (group.ledger.hasCompute) {
            return new Cause(
                    "untraced",
                    "between its operators",
                    "Profile again with stacks and garbage collection recorded, to see what runs in the gaps.",
                    false,
                    grown);
        }
        return new Cause(
                "unknown",
                "between its communication calls",
                "Profile again with kernels and host activity recorded, to see where the time goes.",
                false,
                grown);
    }

    /** Returns whether a host slice is communication, whose growth is waiting and no cause. */
    static boolean isCommunication(String name) {
        return COMMUNICATION.matcher(name).lookingAt();
    }

    private static double busyGrowth(PeerGroup group, int peer, IntPredicate steps) {
        ToDoubleFunction<Integer> busy = who -> Stats.mean(Stats.of(
                group.ledger.steps.length,
                step -> steps.test(step) ? group.ledger.busy[group.rank(who)][step] : Double.NaN));
        return busy.applyAsDouble(peer)
                - Stats.median(
                        group.normalPeers(peer).stream().mapToDouble(busy).toArray());
    }

    /** Returns the names that take notably longer than on normal peers, the most first. */
    private static Map<String, Double> growth(
            PeerGroup group, int peer, Function<Compute, Totals> totals, IntPredicate steps, double excess) {
        List<Map<String, Double>> others = group.normalPeers(peer).stream()
                .map(other -> group.ledger.perStep(group.rank(other), totals, steps))
                .toList();
        Map<String, Double> growth = new TreeMap<>();
        group.ledger.perStep(group.rank(peer), totals, steps).forEach((name, time) -> {
            double more = time
                    - Stats.median(others.stream()
                            .mapToDouble(other -> other.getOrDefault(name, 0.0))
                            .toArray());
            if (more > excess / 50 && !isCommunication(name)) {
                growth.put(name, more);
            }
        });
        return ImmutableMap.<String, Double>builder()
                .putAll(growth)
                .orderEntriesByValue(Comparator.reverseOrder())
                .buildOrThrow();
    }
}
