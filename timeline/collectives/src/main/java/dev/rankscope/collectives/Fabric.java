package dev.rankscope.collectives;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import dev.rankscope.core.Finding;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds groups in which even the last arriver takes too long. With every member captured that is a slow link; otherwise
 * everyone seen may be waiting for an absent one.
 */
final class Fabric {
    private static final double SLOW_LINK = 1.4;
    private static final String LINK_REMEDY =
            "Check the cables, ports and retransmission counters of these ranks, and run a bandwidth test between them.";

    /** A group that takes {@code extra} longer in each step than the {@code expected} that its like take. */
    private record Inflated(Traffic traffic, Set<Integer> absentees, double expected, double extra, Fix fix) {}

    final List<Suspect> suspects = new ArrayList<>();

    /** Waiting for absent ranks that were themselves held up by a known cause. */
    final Fix inherited = new Fix();

    /** For each absent rank, how often per step the busiest group meets that does not wait for it. */
    final Map<Integer, Double> cleared = new HashMap<>();

    private final Ledger ledger;
    private final Set<Integer> loaded;
    private final double floor;
    private final double stepTime;
    private final double noise;
    private final List<Inflated> links = new ArrayList<>();
    private final List<Inflated> waiting = new ArrayList<>();
    private final List<Inflated> unmeasured = new ArrayList<>();

    /** {@code explained} is the delay per step that other findings account for. */
    Fabric(Ledger ledger, List<PeerGroup> groups, double explained) {
        this.ledger = ledger;
        loaded = Set.copyOf(Lists.transform(ledger.matching.ranks, RankData::rank));
        floor = Stats.median(groups.stream().mapToDouble(group -> group.floor).toArray());
        stepTime = ledger.stepTime();
        double measured = Stats.median(groups.stream()
                .mapToDouble(group -> group.size() > 1 ? group.own.noise : Double.NaN)
                .toArray());
        noise = Double.isNaN(measured) ? floor : measured;
        int[] stage = new int[ledger.ranks()];
        groups.forEach(group -> group.peers.ranks().forEach(rank -> stage[rank] = group.peers.stage()));
        Map<Communicator, List<Matched>> byGroup = new LinkedHashMap<>();
        ledger.matching.sets.stream()
                .filter(set -> !set.pointToPoint)
                .forEach(set -> byGroup.computeIfAbsent(set.group, group -> new ArrayList<>())
                        .add(set));
        List<List<Traffic>> families = new ArrayList<>();
        for (List<Matched> sets : byGroup.values()) {
            Traffic traffic =
                    new Traffic(ledger, sets, stage[sets.get(0).members.get(0).rank]);
            families.stream()
                    .filter(family -> family.get(0).isSibling(traffic))
                    .findFirst()
                    .ifPresentOrElse(family -> family.add(traffic), () -> families.add(Lists.newArrayList(traffic)));
        }
        families.forEach(this::compare);
        List<Bandwidth.Slow> slow = new ArrayList<>(new Bandwidth(ledger.matching).slow());
        reportLinks(slow);
        reportMeasured(slow);
        reportAbsent(explained);
    }

    private void compare(List<Traffic> family) {
        Traffic fullest = Collections.max(family, Comparator.comparingInt(traffic -> traffic.group.callers.size()));
        Set<Integer> taken = ledger.matching.global(family.stream()
                .flatMap(traffic -> traffic.group.callers.stream())
                .toList());
        Map<Traffic, Set<Integer>> absentees =
                Maps.toMap(family, traffic -> absentees(traffic.group, fullest.group, taken));
        Map<List<Object>, Map<Traffic.Shape, Double>> references = new HashMap<>();
        for (Traffic traffic : family) {
            Set<Integer> absent = requireNonNull(absentees.get(traffic));
            int size = traffic.group.callers.size() + absent.size();
            List<Traffic> whole = family.stream()
                    .filter(other -> other.group.callers.size() == size
                            && requireNonNull(absentees.get(other)).isEmpty())
                    .toList();
            // An absentee's host is unknown, so its group is held to the slower fabric.
            boolean crosses =
                    traffic.crossesHosts || (!absent.isEmpty() && whole.stream().anyMatch(other -> other.crossesHosts));
            List<Traffic> like = whole.stream()
                    .filter(other -> other.crossesHosts == crosses)
                    .toList();
            if (absent.isEmpty() && (like.size() < 2 || size < 2)) {
                continue;
            }
            Map<Traffic.Shape, Double> usual = like.isEmpty()
                    ? Maps.toMap(traffic.transfers.keySet(), shape -> traffic.quantile(shape, 0.25))
                    : references.computeIfAbsent(
                            List.of(size, crosses),
                            key -> Maps.toMap(
                                    traffic.transfers.keySet(),
                                    shape -> Stats.quantile(
                                            like.stream()
                                                    .mapToDouble(other -> other.quantile(shape, 0.5))
                                                    .toArray(),
                                            0.5)));
            judge(traffic, absent, usual, like);
        }
    }

    private void judge(Traffic traffic, Set<Integer> absent, Map<Traffic.Shape, Double> usual, List<Traffic> like) {
        if (absent.isEmpty()
                && usual.entrySet().stream()
                        .noneMatch(shape -> traffic.quantile(shape.getKey(), 0.5) > SLOW_LINK * shape.getValue())) {
            return;
        }
        Traffic.RowValue normal = (set, row) ->
                usual.getOrDefault(Traffic.shape(set, row), (double) ledger.matching.shortest[set.firstId + row]);
        double expected = Stats.median(traffic.perStep(normal));
        double[] extra = Stats.sorted(
                traffic.perStep((set, row) -> ledger.matching.shortest[set.firstId + row] - normal.of(set, row)));
        Fix fix = new Fix();
        traffic.sets.forEach(set -> fix.transfers.put(set, row -> (long) normal.of(set, row)));
        Inflated inflated = new Inflated(traffic, absent, expected, Stats.median(extra), fix);
        double least = Stats.quantile(extra, 0.2);
        if (extra.length < 2) {
            return;
        } else if (absent.isEmpty()) {
            if (inflated.extra > (SLOW_LINK - 1) * expected
                    && least > (SLOW_LINK - 1) * expected * 0.75
                    && inflated.extra > 0.002 * stepTime) {
                links.add(inflated);
            }
            return;
        }
        // An absent bystander is sometimes last too, as any member is. Waiting beyond what noise explains is not
        // ordinary, even where siblings share it.
        double ordinary = Stats.quantile(
                (like.isEmpty() ? Stream.of(traffic) : like.stream().limit(8))
                        .mapToDouble(Traffic::usualWait)
                        .toArray(),
                0.5);
        inherited.transfers.putAll(fix.transfers);
        if (inflated.extra > Math.max(floor, 2 * Math.min(ordinary, 1.5 * noise * Math.sqrt(traffic.rowsPerStep)))
                && least > floor / 2) {
            waiting.add(inflated);
            return;
        }
        HiddenArrival last = like.isEmpty() ? HiddenArrival.in(traffic.sets) : HiddenArrival.CAPTURED;
        if (last == HiddenArrival.ABSENT) {
            unmeasured.add(inflated);
        } else if (last == HiddenArrival.CAPTURED && inflated.extra < Math.max(floor, ordinary / 2) * 2) {
            absent.forEach(rank -> cleared.merge(rank, traffic.rowsPerStep, Math::max));
        }
    }

    /** Returns a group's members that were not captured: as declared, or else so that it is shaped like its fullest sibling. */
    private Set<Integer> absentees(Communicator group, Communicator fullest, Set<Integer> taken) {
        if (!group.declared.isEmpty()) {
            return Sets.difference(group.declared, loaded).immutableCopy();
        }
        ImmutableSortedSet<Integer> seen = ledger.matching.global(group.callers);
        ImmutableSortedSet<Integer> pattern = ledger.matching.global(fullest.callers);
        if (seen.size() == loaded.size()) {
            return ledger.matching.loaded.absent();
        }
        Set<Integer> best = Set.of();
        Set<Integer> known = ledger.matching.loaded.absent();
        for (int anchor : seen.size() < pattern.size() ? pattern : Set.<Integer>of()) {
            Set<Integer> moved =
                    pattern.stream().map(rank -> rank - anchor + seen.first()).collect(toImmutableSet());
            Set<Integer> added = Sets.difference(moved, seen).immutableCopy();
            boolean fits = moved.containsAll(seen)
                    && Collections.min(moved) >= 0
                    && Collections.disjoint(added, loaded)
                    && Collections.disjoint(added, taken);
            best = fits && (best.isEmpty() || (known.containsAll(added) && !known.containsAll(best))) ? added : best;
        }
        return best;
    }

    /** Groups that share a rank are taken to share its link. */
    private void reportLinks(List<Bandwidth.Slow> measured) {
        links.sort(Comparator.comparingDouble(link -> -link.extra));
        while (!links.isEmpty()) {
            Set<Integer> candidates = new TreeSet<>(links.get(0).traffic.group.callers);
            List<Inflated> together = new ArrayList<>();
            for (Inflated link : links) {
                if (!Collections.disjoint(candidates, link.traffic.group.callers)) {
                    candidates.retainAll(link.traffic.group.callers);
                    together.add(link);
                }
            }
            links.removeAll(together);
            Inflated worst = together.get(0);
            List<Bandwidth.Slow> inside = measured.stream()
                    .filter(slow -> slow.pair().group().equals(worst.traffic.group.name))
                    .toList();
            measured.removeAll(inside);
            Set<Integer> narrowed = Sets.intersection(ledger.matching.global(candidates), ends(inside));
            Set<Integer> ranks = narrowed.isEmpty() ? ledger.matching.global(candidates) : narrowed;
            List<String> names =
                    together.stream().map(link -> link.traffic.group.label()).toList();
            Finding finding = Suspect.finding(
                            ledger,
                            "slow-link",
                            ranks,
                            step -> true,
                            !inside.isEmpty(),
                            "Transfers in group " + Text.some(names) + " take "
                                    + Text.number(Math.rint(10 + 10 * worst.extra / Math.max(1, worst.expected)) / 10)
                                    + " times as long as in like groups; the link is at "
                                    + (ranks.size() > 1 ? "one of " : "") + Text.numbered("rank", ranks) + ".",
                            LINK_REMEDY)
                    .withEvidence("Even the last member to arrive spends " + Suspect.time(worst.expected + worst.extra)
                            + " per step in them, against " + Suspect.time(worst.expected) + " elsewhere.")
                    .withDetail(
                            "groups",
                            together.stream()
                                    .map(link -> link.traffic.group.name)
                                    .toList());
            suspects.add(new Suspect(
                    inside.isEmpty() ? finding : finding.withEvidence(describe(inside.get(0))),
                    Fix.of(Lists.transform(together, Inflated::fix)),
                    worst.extra,
                    worst.traffic.group.callers));
        }
    }

    /** A group without a sibling, such as a single ring, shows its slow link only in the measured bandwidth. */
    private void reportMeasured(List<Bandwidth.Slow> measured) {
        double lost = measured.isEmpty()
                ? 0
                : measured.get(0).lostNanos()
                        / Math.max(1, ledger.timelines.get(0).windows.size());
        if (lost > 0.01 * stepTime) {
            List<Bandwidth.Slow> costly = measured.stream()
                    .filter(slow -> slow.lostNanos() > measured.get(0).lostNanos() / 4)
                    .toList();
            Finding finding = Suspect.finding(
                    ledger, "slow-link", ends(costly), step -> true, true, describe(costly.get(0)), LINK_REMEDY);
            Fix fix = new Fix();
            List<Matched> sets = ledger.matching.sets.stream()
                    .filter(set -> set.group.name.equals(costly.get(0).pair().group()))
                    .toList();
            double total = sets.stream()
                    .mapToDouble(set ->
                            (double) Arrays.stream(ledger.matching.shortest, set.firstId, set.firstId + set.size())
                                    .sum())
                    .sum();
            double kept = Math.max(
                    costly.get(0).pair().gbPerS() / costly.get(0).usual(),
                    1 - costly.get(0).lostNanos() / total);
            sets.forEach(set ->
                    fix.transfers.put(set, row -> (long) (kept * ledger.matching.shortest[set.firstId + row])));
            suspects.add(new Suspect(finding, fix, lost, Set.of()));
        }
    }

    /** Returns the ranks that all the links share, or else all their ends. */
    private static Set<Integer> ends(List<Bandwidth.Slow> slow) {
        Multiset<Integer> ends = TreeMultiset.create();
        slow.forEach(
                link -> Collections.addAll(ends, link.pair().from(), link.pair().to()));
        Set<Integer> shared = Sets.filter(ends.elementSet(), rank -> ends.count(rank) == slow.size());
        return shared.isEmpty() ? ends.elementSet() : shared;
    }

    private static String describe(Bandwidth.Slow slow) {
        return "The " + slow.pair().transport() + " link from rank "
                + slow.pair().from() + " to rank " + slow.pair().to() + " carries "
                + Text.number(slow.pair().gbPerS()) + " GB/s, against " + Text.number(slow.usual()) + " on like links.";
    }

    /** The group that meets most often feels an absent culprit first; sparser ones may only inherit its delay. */
    private void reportAbsent(double explained) {
        waiting.sort(Comparator.comparingDouble((Inflated one) -> -one.traffic.rowsPerStep)
                .thenComparingDouble(one -> -one.extra));
        double known = Math.max(
                explained, suspects.stream().mapToDouble(Suspect::delay).max().orElse(0));
        Set<Integer> named = new HashSet<>();
        for (Inflated one : waiting) {
            Set<Integer> ranks = new TreeSet<>(
                    Sets.filter(one.absentees, rank -> cleared.getOrDefault(rank, 0.0) <= one.traffic.rowsPerStep));
            if (one.extra > 1.3 * known && !ranks.isEmpty() && Collections.disjoint(named, ranks)) {
                named.addAll(ranks);
                known = Math.max(known, one.extra);
                Finding finding = Suspect.finding(
                                ledger,
                                "absent-rank",
                                ranks,
                                step -> true,
                                false,
                                "Every captured member of group " + one.traffic.group.label() + " waits "
                                        + Suspect.time(one.extra) + " per step for "
                                        + (ranks.size() > 1 ? "one of " : "") + Text.numbered("rank", ranks)
                                        + ", which the profile lacks.",
                                "Profile the absent " + (ranks.size() > 1 ? "ranks" : "rank")
                                        + " too. If all is well there, suspect the group's link.")
                        .withDetail("groups", List.of(one.traffic.group.name));
                suspects.add(new Suspect(finding, inherited, one.extra, one.traffic.group.callers));
            }
        }
        if (known == 0
                && !unmeasured.isEmpty()
                && Collections.disjoint(unmeasured.get(0).absentees, cleared.keySet())) {
            Inflated one = unmeasured.get(0);
            Finding finding = Suspect.finding(
                            ledger,
                            "absent-rank",
                            one.absentees,
                            step -> true,
                            false,
                            "Every captured member of group " + one.traffic.group.label() + " waits for "
                                    + (one.absentees.size() > 1 ? "one of " : "") + Text.numbered("rank", one.absentees)
                                    + ", which the profile lacks.",
                            "Profile the absent ranks too.")
                    .withEvidence(
                            "Its collectives end no later when the last captured member comes late. With no like group, the cost is not known.");
            suspects.add(new Suspect(finding, Fix.unknown(), floor, Set.of()));
        }
    }
}
