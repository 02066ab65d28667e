package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Evening;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds ranks to which all-to-alls bring more tokens than to others, in any layer. No machine is at fault. */
final class ExpertImbalanceDetector implements Detector {
    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        List<PeerGroup> routed =
                evidence.peers().stream().filter(PeerGroup::isRouted).toList();
        Map<Integer, Double> extra = new TreeMap<>();
        routed.forEach(group ->
                IntStream.range(0, group.size()).forEach(peer -> extra.put(group.rank(peer), group.extraWork(peer))));
        double delay =
                routed.stream().mapToDouble(PeerGroup::busiestExtra).max().orElse(0);
        if (!(delay > Thresholds.DATA_IMBALANCE * evidence.times().stepTime())) {
            return Outcome.CLEAR;
        }
        double most = Samples.quantile(Doubles.toArray(extra.values()), 1);
        Set<Integer> hot = Maps.filterValues(extra, time -> time >= Thresholds.HOT_EXPERT * most)
                .keySet();
        return Outcome.found(new Suspect(
                FindingKind.EXPERT_IMBALANCE,
                new Observation.HotExperts(delay, delay / evidence.times().stepTime()),
                evidence.job().global(hot),
                Suspect.allSteps(evidence.times()),
                Confidence.CONFIRMED,
                Optional.of(Intervention.of(Lists.transform(routed, Evening::shares))),
                delay,
                ImmutableSet.copyOf(hot)));
    }
}
