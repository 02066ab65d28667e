package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.rankscope.core.Finding;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Finds the ranks that are slower than their peers: for good, again and again, or once. */
final class Stragglers {
    private static final double CHANCE = 0.002;

    /** A rank that takes {@code excess} longer in each of some steps. */
    private record Slow(PeerGroup group, int peer, BitSet steps, double excess, Cause cause, Fix fix) {
        int rank() {
            return group.rank(peer);
        }

        double delay() {
            return excess * steps.cardinality() / group.ledger.steps.length;
        }
    }

    private record Stall(PeerGroup group, int peer, int step, double excess) {}

    /** Idle time that is really waiting which the profiler did not record. It is left out of every replay. */
    final Fix hiddenWaits = new Fix();

    final List<Suspect> suspects = new ArrayList<>();

    private final Ledger ledger;
    private final List<Slow> slow = new ArrayList<>();
    private final List<Stall> stalls = new ArrayList<>();
    private final Set<Integer> settled = new HashSet<>();

    Stragglers(Ledger ledger, List<PeerGroup> groups) {
        this.ledger = ledger;
        List<Slow> idle = new ArrayList<>();
        groups.forEach(group -> findLasting(group, idle));
        double inherited = slow.stream().mapToDouble(Slow::excess).max().orElse(0);
        List<Slow> barred = new ArrayList<>();
        for (Slow one : idle) {
            // A device may also idle at a barrier that the profiler missed: then it is not late, or a culprit explains
            // it.
            if (one.cause.confirmed() ? isLate(one) : isLate(one) && one.excess > 1.25 * inherited) {
                slow.add(one);
            } else {
                barred.add(one);
            }
        }
        slow.forEach(one -> settled.add(one.rank()));
        barred.stream().map(Slow::group).distinct().forEach(this::hideWaits);
        barred.forEach(one -> settled.add(one.rank()));
        groups.forEach(this::findOutliers);
        report();
    }

    private void findLasting(PeerGroup group, List<Slow> idle) {
        for (int peer = 0; peer < group.size(); peer++) {
            // Lost kernels make one rank seem less busy; its peers' own time shows that they are not slower.
            boolean busier = group.busy.isLasting(peer, group.floor, group.caution())
                    && group.own.usual[peer] > group.busy.usual[peer] / 2;
            if (busier || group.own.isLasting(peer, group.floor, group.caution())) {
                boolean inKernels =
                        group.hasKernels() && (busier || group.busy.usual[peer] > group.own.usual[peer] / 2);
                double[] excess = (inKernels ? group.busy : group.own).bySteps(peer);
                double bar = Math.min(Stats.mean(excess) / 4, group.floor);
                BitSet steps = new BitSet();
                IntStream.range(0, excess.length)
                        .filter(step -> excess[step] > bar)
                        .forEach(steps::set);
                (inKernels || !group.hasKernels() ? slow : idle).add(slow(group, peer, steps, inKernels));
            }
        }
    }

    private Slow slow(PeerGroup group, int peer, BitSet steps, boolean inKernels) {
        double[] bySteps = (inKernels ? group.busy : group.own).bySteps(peer);
        double excess =
                steps.stream().mapToDouble(step -> bySteps[step]).average().orElse(0);
        Fix fix = new Fix();
        // A lasting fault is mended in every step; picking the worse ones would count their noise as a saving.
        IntPredicate mended =
                3 * steps.cardinality() > 2 * bySteps.length ? step -> !Double.isNaN(bySteps[step]) : steps::get;
        boolean pause = !inKernels && steps.stream().limit(3).allMatch(step -> group.isOnePause(peer, step));
        IntStream.range(0, bySteps.length).filter(mended).forEach(step -> fix.even(group, peer, step, pause));
        return new Slow(group, peer, steps, excess, Cause.of(group, peer, steps::get, excess, inKernels), fix);
    }

    /** Every rank of the group may stand at the barrier, so their idle time is cut to what is usual in the whole job. */
    private void hideWaits(PeerGroup group) {
        double usual = Stats.quantile(
                Stats.of(ledger.ranks(), rank -> Stats.mean(ledger.own[rank]) - Stats.mean(ledger.busy[rank])), 0.25);
        for (int rank : group.peers.ranks()) {
            for (int step = 0; step < ledger.steps.length && !settled.contains(rank); step++) {
                hiddenWaits.scale(
                        rank,
                        ledger.steps.length,
                        step,
                        1,
                        Math.min(1, usual / (ledger.own[rank][step] - ledger.busy[rank][step])));
            }
        }
    }

    private boolean isLate(Slow one) {
        double[] waits = Stats.of(one.group.size(), peer -> Stats.mean(ledger.waiting[one.group.rank(peer)]));
        return waits[one.peer] < Stats.quantile(waits, 0.0) + one.delay() / 2
                || waits[one.peer] < Stats.median(waits) - one.delay() / 2;
    }

    private void findOutliers(PeerGroup group) {
        Map<Integer, List<Stall>> byPeer = new TreeMap<>();
        for (int peer = 0; peer < group.size() && group.size() > 1; peer++) {
            int who = peer;
            double[] excess = group.own.bySteps(peer);
            if (!settled.contains(group.rank(peer))) {
                group.outliers(peer).stream()
                        .forEach(step -> byPeer.computeIfAbsent(who, none -> new ArrayList<>())
                                .add(new Stall(group, who, step, excess[step])));
            }
        }
        double[] sizes = Stats.sorted(byPeer.values().stream()
                .flatMap(List::stream)
                .mapToDouble(Stall::excess)
                .toArray());
        byPeer.forEach((peer, mine) -> {
            List<Stall> throughout = mine.size() < 2 || group.workVaries
                    ? List.of()
                    : mine.stream()
                            .filter(stall -> group.isSlowThroughout(peer, stall.step))
                            .toList();
            // Pauses strike anyone; they are one rank's fault only if chance would hardly put so many of that size
            // there.
            double half = Stats.median(mine.stream().mapToDouble(Stall::excess).toArray()) / 2;
            int alike = sizes.length - 1 - Order.floor(sizes.length, i -> (long) sizes[i], (long) half);
            int hits = (int) mine.stream().filter(stall -> stall.excess > half).count();
            boolean singledOut = hits >= 3
                    && !group.workVaries
                    && ledger.ranks() * Stats.binomialTail(hits, alike, 1.0 / group.size()) < CHANCE;
            if (throughout.size() >= 2 || singledOut) {
                BitSet steps = new BitSet();
                (singledOut ? mine : throughout).forEach(stall -> steps.set(stall.step));
                double[] busy = group.busy.bySteps(peer);
                slow.add(slow(
                        group,
                        peer,
                        steps,
                        group.hasKernels()
                                && 2
                                                * mine.stream()
                                                        .mapToDouble(stall -> busy[stall.step])
                                                        .sum()
                                        > mine.stream()
                                                .mapToDouble(Stall::excess)
                                                .sum()));
            } else if (!group.workVaries) {
                stalls.addAll(mine);
            }
        });
    }

    private void report() {
        Multiset<String> hostSizes = HashMultiset.create(
                Lists.transform(ledger.matching.ranks, rank -> rank.origin().hostId()));
        Map<String, List<Slow>> byHost = new LinkedHashMap<>();
        slow.stream()
                .sorted(Comparator.comparingInt(Slow::rank))
                .forEach(one -> byHost.computeIfAbsent(
                                ledger.matching.ranks.get(one.rank()).origin().hostId(), host -> new ArrayList<>())
                        .add(one));
        byHost.forEach((host, here) -> {
            if (!host.isEmpty()
                    && hostSizes.elementSet().size() > 1
                    && here.size() > 1
                    && 2 * here.size() > hostSizes.count(host)) {
                suspects.add(suspect(here));
            } else {
                here.forEach(one -> suspects.add(suspect(List.of(one))));
            }
        });
        if (!stalls.isEmpty()) {
            suspects.add(stalls());
        }
    }

    private Suspect suspect(List<Slow> together) {
        Slow worst = Collections.max(together, Comparator.comparingDouble(Slow::delay));
        Set<Integer> positions = together.stream().map(Slow::rank).collect(toImmutableSet());
        Set<Integer> ranks = ledger.matching.global(positions);
        boolean host = together.size() > 1;
        String who = host
                ? "Host " + ledger.matching.ranks.get(worst.rank()).origin().hostName() + " ("
                        + Text.numbered("rank", ranks) + ")"
                : Text.numbered("Rank", ranks);
        String summary = who + " is slow " + worst.cause.phrase() + ": " + Suspect.time(worst.excess) + " ("
                + Text.percent(worst.excess / Math.max(1, worst.group.own.level)) + ") more than its peers, in "
                + worst.steps.cardinality() + " of " + Text.count(Stats.sorted(ledger.own[worst.rank()]).length, "step")
                + ".";
        Finding finding = Suspect.finding(
                        ledger,
                        host ? Suspect.SLOW_HOST : Suspect.SLOW_RANK,
                        ranks,
                        worst.steps::get,
                        worst.cause.confirmed(),
                        summary,
                        (host
                                        ? "Most ranks of this machine are slow, so check its cooling, power and CPU load, or replace it. "
                                        : "")
                                + worst.cause.remedy())
                .withDetail("cause", worst.cause.label())
                .withDetail("excessNs", Math.round(worst.excess));
        return new Suspect(
                worst.cause.grown().isEmpty() ? finding : finding.withEvidence(worst.cause.grown()),
                Fix.of(Lists.transform(together, Slow::fix)),
                worst.delay(),
                positions);
    }

    private Suspect stalls() {
        stalls.sort(Comparator.comparingDouble(stall -> -stall.excess));
        Fix fix = new Fix();
        double[] longest = new double[ledger.steps.length];
        for (Stall stall : stalls) {
            fix.even(stall.group, stall.peer, stall.step, stall.group.isOnePause(stall.peer, stall.step));
            longest[stall.step] = Math.max(longest[stall.step], stall.excess);
        }
        Set<Integer> positions =
                stalls.stream().map(stall -> stall.group.rank(stall.peer)).collect(toImmutableSet());
        Set<Integer> ranks = ledger.matching.global(positions);
        Finding finding = Suspect.finding(
                ledger,
                Suspect.STALL,
                ranks,
                step -> longest[step] > 0,
                ledger.hasCompute,
                Text.count(stalls.size(), "one-off stall") + " of up to " + Suspect.time(stalls.get(0).excess) + ", on "
                        + Text.numbered("rank", ranks) + ".",
                "Profile more steps to see whether they recur. Usual causes are garbage collection, checkpoints, logging and other jobs on the host.");
        for (Stall stall : Iterables.limit(stalls, 5)) {
            Cause cause = Cause.of(
                    stall.group,
                    stall.peer,
                    step -> step == stall.step,
                    stall.excess,
                    stall.group.hasKernels() && stall.group.busy.bySteps(stall.peer)[stall.step] > stall.excess / 2);
            finding = finding.withEvidence("Step " + ledger.steps[stall.step] + ": rank "
                    + ledger.matching.ranks.get(stall.group.rank(stall.peer)).rank() + " lost "
                    + Suspect.time(stall.excess) + " " + cause.phrase() + ".");
        }
        return new Suspect(finding, fix, Stats.mean(longest), positions);
    }
}
