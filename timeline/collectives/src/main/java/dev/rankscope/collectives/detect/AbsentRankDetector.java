package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.GroupComparison;
import dev.rankscope.collectives.measure.GroupTransfers;
import dev.rankscope.collectives.measure.LastArrival;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.job.AlignedJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;

/** Finds groups whose captured members all wait for one that was not captured, and says which absent ranks it cannot clear. */
final class AbsentRankDetector implements Detector {
    private static final int SAMPLED_SIBLINGS = 8;

    /** What a group says of its absent members. */
    private enum Sign {
        /** It waits for them, by a known amount. */
        WAITS,
        /** It waits for them, but has no sibling to measure that by. */
        WAITS_UNMEASURED,
        CLEARS,
        NONE
    }

    private record Witness(GroupComparison comparison, double extra, Sign sign) {
        double rowsPerStep() {
            return comparison.transfers().rowsPerStep();
        }
    }

    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        double floor = Samples.median(
                evidence.peers().stream().mapToDouble(PeerGroup::floor).toArray());
        double measured = Samples.median(evidence.peers().stream()
                .mapToDouble(group -> group.size() > 1 ? group.own().noise() : Double.NaN)
                .toArray());
        double noise = Double.isNaN(measured) ? floor : measured;
        List<Witness> witnesses = evidence.groups().stream()
                .filter(group -> !group.absentees().isEmpty())
                .flatMap(group -> hear(evidence.job(), group, floor, noise).stream())
                .toList();

        // For each absent rank, how often per step the busiest group meets that does not wait for it.
        Map<Integer, Double> cleared = new HashMap<>();
        for (Witness witness : witnesses) {

            if (witness.sign == Sign.CLEARS) {
                witness.comparison.absentees().forEach(rank -> cleared.merge(rank, witness.rowsPerStep(), Math::max));
            }
        }
        Intervention fix =
                Intervention.of(Lists.transform(witnesses, witness -> Intervention.normalise(witness.comparison)));
        double explained =
                earlier.worstDelay(suspect -> suspect.isCulprit() || suspect.kind() == FindingKind.SLOW_LINK);
        // Beside compute, one delay is waited for in call after call, as the culprits' own groups show.
        Set<Integer> culprits = earlier.culprits();
        double waitedFor = evidence.groups().stream()
                .filter(group -> !witnesses.isEmpty()
                        && !Collections.disjoint(group.group().callers(), culprits))
                .mapToDouble(group -> group.transfers().longestWait())
                .max()
                .orElse(0);
        List<Suspect> suspects = measuredWaits(evidence, witnesses, cleared, Math.max(explained, waitedFor), fix);
        if (suspects.isEmpty() && explained == 0) {
            witnesses.stream()
                    .filter(witness -> witness.sign == Sign.WAITS_UNMEASURED)
                    .findFirst()
                    .filter(witness -> Collections.disjoint(witness.comparison.absentees(), cleared.keySet()))
                    .ifPresent(witness -> suspects.add(new Suspect(
                            FindingKind.ABSENT_RANK,
                            new Observation.AbsentRank(witness.comparison.group(), OptionalDouble.empty()),
                            ImmutableSortedSet.copyOf(witness.comparison.absentees()),
                            Suspect.allSteps(evidence.times()),
                            Confidence.LIKELY,
                            Optional.empty(),
                            floor,
                            ImmutableSet.of())));
        }
        Set<Integer> unseen = Sets.difference(evidence.job().absent(), cleared.keySet());
        return new Outcome(
                ImmutableList.copyOf(suspects),
                unseen.isEmpty() ? ImmutableList.of() : ImmutableList.of(Doubt.of(Doubt.Reason.ABSENT_RANKS, unseen)),
                ImmutableSet.of(),
                fix);
    }

    private static Optional<Witness> hear(AlignedJob job, GroupComparison group, double floor, double noise) {
        double[] bySteps = group.extra();
        if (bySteps.length == 0) {
            return Optional.empty();
        }
        double extra = Samples.median(bySteps);
        GroupTransfers own = group.transfers();
        // An absent bystander is sometimes last too, as any member is. Waiting beyond what noise explains is not
        // ordinary, even where siblings share it.
        double ordinary = Samples.lowerMedian((group.siblings().isEmpty()
                        ? Stream.of(own)
                        : group.siblings().stream().limit(SAMPLED_SIBLINGS))
                .mapToDouble(GroupTransfers::usualWait)
                .toArray());
        double byNoise = Thresholds.ORDINARY_WAIT_SIGMAS * noise * Math.sqrt(own.rowsPerStep());
        if (extra > Math.max(floor, Thresholds.ABSENT_OVER_ORDINARY * Math.min(ordinary, byNoise))
                && Samples.quantile(bySteps, Thresholds.MOST_STEPS) > floor / 2) {
            return Optional.of(new Witness(group, extra, Sign.WAITS));
        }
        LastArrival last = group.hasWholeSiblings() ? LastArrival.CAPTURED : LastArrival.in(job, own.sets());
        // Where many members are absent, one of them is usually last by chance.
        boolean standsOut = last == LastArrival.ABSENT
                && group.absentees().size()
                        <= Thresholds.FEW_ABSENT * group.group().callers().size();
        boolean clears = last == LastArrival.CAPTURED && extra < Math.max(2 * floor, ordinary);
        return Optional.of(
                new Witness(group, extra, standsOut ? Sign.WAITS_UNMEASURED : clears ? Sign.CLEARS : Sign.NONE));
    }

    /** The group that meets most often feels an absent culprit first; sparser ones may only inherit its delay. */
    private static List<Suspect> measuredWaits(
            Evidence evidence,
            List<Witness> witnesses,
            Map<Integer, Double> cleared,
            double explained,
            Intervention fix) {
        List<Suspect> suspects = new ArrayList<>();
        Set<Integer> named = new HashSet<>();
        double known = explained;
        for (Witness one : witnesses.stream()
                .filter(witness -> witness.sign == Sign.WAITS)
                .sorted(Comparator.comparingDouble((Witness witness) -> -witness.rowsPerStep())
                        .thenComparingDouble(witness -> -witness.extra))
                .toList()) {
            ImmutableSortedSet<Integer> ranks = ImmutableSortedSet.copyOf(Sets.filter(
                    one.comparison.absentees(), rank -> cleared.getOrDefault(rank, 0.0) <= one.rowsPerStep()));
            if (one.extra > Thresholds.ABSENT_OVER_EXPLAINED * known
                    && !ranks.isEmpty()
                    && Collections.disjoint(named, ranks)) {
                named.addAll(ranks);
                known = one.extra;
                suspects.add(new Suspect(
                        FindingKind.ABSENT_RANK,
                        new Observation.AbsentRank(one.comparison.group(), OptionalDouble.of(one.extra)),
                        ranks,
                        Suspect.allSteps(evidence.times()),
                        Confidence.LIKELY,
                        // Measured against groups that wait too, the cost would come out too low.
                        Optional.of(fix)
                                .filter(change -> one.comparison.isBounded()
                                        && evidence.job().topology().depth() == 0),
                        one.extra,
                        ImmutableSet.copyOf(one.comparison.group().callers())));
            }
        }
        return suspects;
    }
}
