package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.CallSequence;
import dev.rankscope.core.job.Communicator;
import dev.rankscope.core.job.MatchedCalls;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds pairs of ranks whose sends take longer than those of like pairs, even at their quickest. */
final class SlowPairDetector implements Detector {
    /** The quickest transfers of a pair; the others may hold a wait for a third rank in the same batch. */
    private record Pair(MatchedCalls set, double quickest) {}

    private record Sort(String role, long size, boolean crossesHosts) {}

    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        AlignedJob job = evidence.job();
        // Beside a slow rank, both ends of a pair can wait for it in every batch.
        if (!job.absent().isEmpty()
                || earlier.suspects().stream()
                        .anyMatch(suspect ->
                                suspect.kind() != FindingKind.STALL && suspect.kind() != FindingKind.SLOW_LINK)) {
            return Outcome.CLEAR;
        }
        List<Pair> pairs = job.sets().stream()
                .filter(set -> set.isPointToPoint()
                        && set.size() >= Thresholds.FEWEST_RECURRENCES
                        && set.bytes(0) > 0
                        && !(set.members().get(0).kind(0).track().orElse(null) instanceof Track.HostThread))
                .map(set -> new Pair(
                        set,
                        Samples.quantile(
                                Samples.of(set.size(), row -> (double) set.shortest(row) / Math.max(1, set.bytes(row))),
                                Thresholds.QUICKEST_SENDS)))
                .toList();
        return Outcome.found(Multimaps.asMap(Multimaps.index(
                        pairs,
                        pair -> new Sort(
                                pair.set.group().role(),
                                Math.round(Math.log((double) pair.set.bytes(0))),
                                job.topology().crossesHosts(ends(pair)))))
                .values()
                .stream()
                .filter(like -> like.size() >= Thresholds.FEWEST_MEASURED_LINKS)
                .flatMap(like -> judge(evidence, like).stream())
                .toList());
    }

    private static List<Integer> ends(Pair pair) {
        return Lists.transform(pair.set.members(), CallSequence::position);
    }

    private static Optional<Suspect> judge(Evidence evidence, List<Pair> like) {
        double usual =
                Samples.quantile(like.stream().mapToDouble(Pair::quickest).toArray(), Thresholds.REFERENCE_QUANTILE);
        Pair worst = Collections.max(like, Comparator.comparingDouble(Pair::quickest));
        double bytesPerStep = IntStream.range(0, worst.set.size())
                        .mapToDouble(worst.set::bytes)
                        .sum()
                / Math.max(1, evidence.times().timeline(0).windows().size());
        double extra = (worst.quickest - usual) * bytesPerStep;
        if (!(worst.quickest > Thresholds.SLOW_PAIR * usual
                && extra
                        > Thresholds.MEASURED_LINK_LEAST_COST * evidence.times().stepTime())) {
            return Optional.empty();
        }
        List<Pair> slow = like.stream()
                .filter(pair -> pair.quickest - usual > (worst.quickest - usual) / 2)
                .toList();
        List<Integer> ranks = slow.stream().flatMap(pair -> ends(pair).stream()).toList();
        ImmutableList<Communicator> groups =
                slow.stream().map(pair -> pair.set.group()).distinct().collect(toImmutableList());
        return Optional.of(new Suspect(
                FindingKind.SLOW_LINK,
                new Observation.SlowGroups(groups, usual * bytesPerStep, extra, Optional.empty()),
                evidence.job().global(ranks),
                Suspect.allSteps(evidence.times()),
                Confidence.LIKELY,
                Optional.of(Intervention.limitTransfers(
                        like.stream()
                                .map(Pair::set)
                                .filter(set -> groups.contains(set.group()))
                                .toList(),
                        (set, row) -> usual * set.bytes(row))),
                extra,
                ImmutableSet.copyOf(ranks)));
    }
}
