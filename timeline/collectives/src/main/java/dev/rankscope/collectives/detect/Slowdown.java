package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import dev.rankscope.collectives.measure.Measure;
import dev.rankscope.collectives.measure.PeerComparison;
import dev.rankscope.collectives.measure.PeerGroup;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.collectives.whatif.Mending;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.job.AlignedJob;
import dev.rankscope.core.job.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A peer that takes {@code excess} longer in each of some steps. */
record Slowdown(
        PeerGroup group,
        int peer,
        BitSet steps,
        double excess,
        Attribution why,
        Intervention fix,
        Observation.Reference reference) {
    /** {@code measure} is the comparison in which it stands out. */
    static Slowdown of(PeerGroup group, int peer, BitSet steps, PeerComparison measure) {
        double[] bySteps = measure.bySteps(peer);
        boolean inKernels = group.times().hasKernels() && measure == group.busy();
        boolean atItsPace = group.workVaries() && measure == group.busy();
        double excess = atItsPace
                ? measure.usual(peer)
                : steps.stream().mapToDouble(step -> bySteps[step]).average().orElse(0);
        // A fault that shows in most steps is mended in all; picking the worse ones would count their noise as a
        // saving.
        IntPredicate mended = 3 * steps.cardinality() > 2 * Samples.count(bySteps)
                ? step -> !Double.isNaN(bySteps[step])
                : steps::get;
        return new Slowdown(
                group,
                peer,
                steps,
                excess,
                Attribution.of(group, peer, steps::get, excess, inKernels),
                atItsPace ? Mending.speed(group, peer) : Mending.steps(group, peer, mended),
                Observation.Reference.PEERS);
    }

    int rank() {
        return group.rank(peer);
    }

    double delay() {
        return excess * steps.cardinality() / Math.max(1, group.times().completeSteps());
    }

    /** Returns one suspect for each host that is mostly slow, and one for each other slow rank. */
    static ImmutableList<Suspect> byHost(AlignedJob job, List<Slowdown> slow) {
        Topology topology = job.topology();
        int[] sizes = new int[topology.hosts()];
        IntStream.range(0, job.size()).forEach(rank -> sizes[topology.host(rank)]++);
        Map<Integer, List<Slowdown>> byHost = new LinkedHashMap<>();
        ImmutableList.sortedCopyOf(Comparator.comparingInt(Slowdown::rank), slow)
                .forEach(one -> byHost.computeIfAbsent(topology.host(one.rank()), host -> new ArrayList<>())
                        .add(one));
        ImmutableList.Builder<Suspect> suspects = ImmutableList.builder();
        byHost.forEach((host, here) -> {
            boolean known = job.rank(here.get(0).rank()).origin().hostId().isPresent();
            if (known && topology.hosts() > 1 && here.size() > 1 && 2 * here.size() > sizes[host]) {
                suspects.add(suspect(job, here));
            } else {
                here.forEach(one -> suspects.add(suspect(job, List.of(one))));
            }
        });
        return suspects.build();
    }

    private static Suspect suspect(AlignedJob job, List<Slowdown> together) {
        ImmutableSet<Integer> positions = together.stream().map(Slowdown::rank).collect(toImmutableSet());
        Slowdown worst = Collections.max(together, Comparator.comparingDouble(Slowdown::delay));
        return new Suspect(
                together.size() > 1 ? FindingKind.SLOW_HOST : FindingKind.SLOW_RANK,
                new Observation.SlowRank(
                        worst.rank(),
                        worst.why(),
                        worst.excess(),
                        worst.excess()
                                / Math.max(
                                        1,
                                        worst.group().own().level()
                                                - (worst.reference == Observation.Reference.PEERS ? 0 : worst.excess)),
                        Samples.count(worst.group().times().row(Measure.OWN, worst.rank())),
                        worst.reference()),
                job.global(positions),
                ImmutableIntArray.copyOf(worst.steps().stream()),
                worst.why().confidence(),
                Optional.of(Intervention.of(Lists.transform(together, Slowdown::fix))),
                worst.delay(),
                positions);
    }
}
