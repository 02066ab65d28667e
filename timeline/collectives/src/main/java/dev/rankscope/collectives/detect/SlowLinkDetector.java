package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.GroupComparison;
import dev.rankscope.collectives.measure.MeasuredLinks;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Finds groups in which even the last member to arrive takes too long, and links whose measured bandwidth is low. */
final class SlowLinkDetector implements Detector {
    /** A group that takes {@code extra} longer in each step than the {@code expected} time that its siblings take. */
    private record SlowGroup(GroupComparison comparison, double expected, double extra) {
        Communicator group() {
            return comparison.group();
        }
    }

    /** Links compare only over one transport, and with about as much traffic: within a factor of e. */
    private record LinkClass(String transport, long logBytes) {}

    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        List<SlowGroup> slow = new ArrayList<>(evidence.groups().stream()
                .flatMap(group ->
                        judge(
                                group,
                                evidence.times().stepTime(),
                                Math.max(1, evidence.times().completeSteps()))
                                .stream())
                .sorted(Comparator.comparingDouble(group -> -group.extra))
                .toList());
        List<Observation.MeasuredLink> measured = new ArrayList<>(slowAmong(MeasuredLinks.in(evidence.job())));
        List<Suspect> suspects = new ArrayList<>();
        while (!slow.isEmpty()) {
            // Groups that share a rank are taken to share its link.
            Set<Integer> candidates = new TreeSet<>(slow.get(0).group().callers());
            List<SlowGroup> together = new ArrayList<>();
            for (SlowGroup each : slow) {
                if (!Collections.disjoint(candidates, each.group().callers())) {
                    candidates.retainAll(each.group().callers());
                    together.add(each);
                }
            }
            slow.removeAll(together);
            List<Observation.MeasuredLink> inside = measured.stream()
                    .filter(link ->
                            link.pair().group().equals(together.get(0).group().name()))
                    .toList();
            measured.removeAll(inside);
            suspects.add(ofGroups(evidence, together, evidence.job().global(candidates), inside));
        }
        ofMeasured(evidence, measured).ifPresent(suspects::add);
        return Outcome.found(suspects);
    }

    private static Optional<SlowGroup> judge(GroupComparison group, double stepTime, int steps) {
        if (!group.absentees().isEmpty()
                || group.siblings().size() < 2
                || group.group().callers().size() < 2
                || !group.anyExceeds(Thresholds.SLOW_LINK)) {
            return Optional.empty();
        }
        double[] extra = group.extra();
        SlowGroup slow = new SlowGroup(group, group.expected(), Samples.median(extra));
        double bar = (Thresholds.SLOW_LINK - 1) * slow.expected;
        return Optional.of(slow)
                .filter(found -> extra.length >= Math.min(2, steps)
                        && found.extra > bar
                        && Samples.quantile(extra, Thresholds.MOST_STEPS) > Thresholds.LASTING_MEDIAN * bar
                        && found.extra > Thresholds.SLOW_LINK_LEAST_COST * stepTime);
    }

    private static Suspect ofGroups(
            Evidence evidence,
            List<SlowGroup> together,
            ImmutableSortedSet<Integer> candidates,
            List<Observation.MeasuredLink> inside) {
        SlowGroup worst = together.get(0);
        Set<Integer> narrowed = Sets.intersection(candidates, ends(inside));
        Intervention fix = Intervention.of(Lists.transform(together, each -> Intervention.normalise(each.comparison)));
        return new Suspect(
                FindingKind.SLOW_LINK,
                new Observation.SlowGroups(
                        together.stream().map(SlowGroup::group).collect(toImmutableList()),
                        worst.expected,
                        worst.extra,
                        inside.stream().findFirst()),
                narrowed.isEmpty() ? candidates : ImmutableSortedSet.copyOf(narrowed),
                Suspect.allSteps(evidence.times()),
                Suspect.confirmedIf(!inside.isEmpty()),
                Optional.of(fix),
                worst.extra,
                ImmutableSet.copyOf(worst.group().callers()));
    }

    /** Returns the slow links, the one that loses most first. */
    private static List<Observation.MeasuredLink> slowAmong(List<MeasuredLinks.Pair> pairs) {
        return Multimaps.asMap(Multimaps.index(
                        pairs, pair -> new LinkClass(pair.transport(), Math.round(Math.log(pair.bytes())))))
                .values()
                .stream()
                .filter(same -> same.size() >= Thresholds.FEWEST_MEASURED_LINKS)
                .flatMap(same -> {
                    double usual = Samples.quantile(
                            same.stream()
                                    .mapToDouble(MeasuredLinks.Pair::gbPerS)
                                    .toArray(),
                            Thresholds.MEASURED_LINK_REFERENCE);
                    return same.stream()
                            .filter(pair -> pair.gbPerS() < Thresholds.MEASURED_LINK * usual)
                            .map(pair -> new Observation.MeasuredLink(pair, usual));
                })
                .sorted(Comparator.comparingDouble(link -> -link.lostNanos()))
                .toList();
    }

    /** A group without a sibling, such as a single ring, shows its slow link only in the measured bandwidth. */
    private static Optional<Suspect> ofMeasured(Evidence evidence, List<Observation.MeasuredLink> measured) {
        if (measured.isEmpty()) {
            return Optional.empty();
        }
        Observation.MeasuredLink worst = measured.get(0);
        double lost = worst.lostNanos()
                / Math.max(1, evidence.times().timeline(0).windows().size());
        if (!(lost > Thresholds.MEASURED_LINK_LEAST_COST * evidence.times().stepTime())) {
            return Optional.empty();
        }
        List<MatchedCalls> sets = evidence.job().sets().stream()
                .filter(set -> set.group().name().equals(worst.pair().group()))
                .toList();
        double total = sets.stream()
                .mapToDouble(set -> (double)
                        IntStream.range(0, set.size()).mapToLong(set::shortest).sum())
                .sum();
        double kept = Math.max(worst.pair().gbPerS() / worst.usual(), 1 - worst.lostNanos() / total);
        Intervention fix = Intervention.limitTransfers(sets, (set, row) -> kept * set.shortest(row));
        return Optional.of(new Suspect(
                FindingKind.SLOW_LINK,
                worst,
                ImmutableSortedSet.copyOf(ends(measured.stream()
                        .filter(link -> link.lostNanos() > Thresholds.MEASURED_LINK_PEERS * worst.lostNanos())
                        .toList())),
                Suspect.allSteps(evidence.times()),
                Confidence.CONFIRMED,
                Optional.of(fix),
                lost,
                ImmutableSet.of()));
    }

    /** Returns the ranks that all the links share, or else all their ends. */
    private static Set<Integer> ends(List<Observation.MeasuredLink> slow) {
        Multiset<Integer> ends = TreeMultiset.create();
        slow.forEach(
                link -> Collections.addAll(ends, link.pair().from(), link.pair().to()));
        Set<Integer> shared = Sets.filter(ends.elementSet(), rank -> ends.count(rank) == slow.size());
        return shared.isEmpty() ? ends.elementSet() : shared;
    }
}
