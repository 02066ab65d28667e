package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.rankscope.collectives.Cause;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Evening;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.Compute;
import dev.rankscope.core.internal.Differences;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds ranks to which all-to-alls bring more tokens than to others, in any layer. No machine is at fault. */
final class ExpertImbalanceDetector implements Detector {
    private static final ImmutableSet<String> NO_EXCHANGES = ImmutableSet.of(
            "allReduce", "allGather", "reduceScatter", "broadcast", "barrier", "reduce", "send", "receive");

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

    /** A slow device slows all its kernels. Where exchanges have no sizes, more tokens show in that only the experts' are slower. */
    static boolean looksLikeOne(Slowdown one) {
        PeerGroup group = one.group();
        StepTimes times = group.times();
        if (one.why().cause() != Cause.KERNELS
                || times.job().topology().depth() > 0
                || !exchangesWithoutSizes(times.timeline(one.rank()).calls())) {
            return false;
        }
        List<Differences.Change<String>> kernels = Differences.between(
                Lists.transform(
                        group.normalRanks(one.peer()), rank -> times.perStep(rank, Compute::kernels, one.steps()::get)),
                List.of(times.perStep(one.rank(), Compute::kernels, one.steps()::get)));
        double slower = one.excess() / group.busy().level();
        return kernels.stream()
                        .filter(kernel -> kernel.growth()
                                < Thresholds.UNAFFECTED
                                        * slower
                                        * kernel.reference().time())
                        .mapToDouble(kernel -> kernel.reference().time())
                        .sum()
                > Thresholds.UNAFFECTED_KERNELS * group.busy().level();
    }

    private static boolean exchangesWithoutSizes(Calls calls) {
        return IntStream.range(0, calls.size())
                        .noneMatch(call -> calls.receivedBytes(call).isPresent())
                && calls.kinds().stream().anyMatch(kind -> !NO_EXCHANGES.contains(kind.type()));
    }

    static Outcome shownByKernels(Evidence evidence, List<Slowdown> busier) {
        List<Integer> ranks = Lists.transform(busier, Slowdown::rank);
        return busier.stream()
                .max(Comparator.comparingDouble(Slowdown::delay))
                .map(worst -> Outcome.found(new Suspect(
                                FindingKind.EXPERT_IMBALANCE,
                                new Observation.HotExperts(
                                        worst.delay(),
                                        worst.delay() / evidence.times().stepTime()),
                                evidence.job().global(ranks),
                                Suspect.allSteps(evidence.times()),
                                Confidence.LIKELY,
                                Optional.of(Intervention.of(
                                        Lists.transform(evidence.peers(), group -> Evening.work(group, Set.of())))),
                                worst.delay(),
                                ImmutableSet.copyOf(ranks)))
                        .accountingFor(ranks))
                .orElse(Outcome.CLEAR);
    }
}
