package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.measure.Thresholds;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.collectives.whatif.Mending;
import dev.rankscope.core.FindingKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds one-off pauses, on the ranks that are not slow otherwise. */
final class StallDetector implements Detector {
    private static final int DESCRIBED = 5;

    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        boolean obscured = times.isObscured();
        List<OddStep> stalls = evidence.peers().stream()
                .filter(group -> !obscured)
                .flatMap(group -> OddStep.byPeer(group, earlier.accountedFor()).values().stream())
                .flatMap(List::stream)
                .sorted(Comparator.comparingDouble(stall -> -stall.excess()))
                .toList();
        if (stalls.isEmpty()) {
            return Outcome.CLEAR;
        }
        Map<Integer, BitSet> stepsOf = new HashMap<>();
        List<Intervention> fixes = new ArrayList<>();
        double[] longest = new double[times.steps()];
        for (OddStep stall : stalls) {
            stepsOf.computeIfAbsent(stall.group().rank(stall.peer()), rank -> {
                        BitSet steps = new BitSet();
                        fixes.add(Mending.steps(stall.group(), stall.peer(), steps::get));
                        return steps;
                    })
                    .set(stall.step());
            longest[stall.step()] = Math.max(longest[stall.step()], stall.excess());
        }
        ImmutableSet<Integer> positions =
                stalls.stream().map(stall -> stall.group().rank(stall.peer())).collect(toImmutableSet());
        ImmutableList<Observation.Stall> worst =
                stalls.stream().limit(DESCRIBED).map(StallDetector::describe).collect(toImmutableList());
        boolean repeated = positions.size() == 1
                && stalls.size() > 1
                && Arrays.stream(longest).sum() / times.completeSteps()
                        > Thresholds.RECURRING_COST * stalls.get(0).group().floor();
        return (repeated
                        ? Outcome.cannotTell(Doubt.of(
                                Doubt.Reason.REPEATED_STALLS, evidence.job().global(positions)))
                        : Outcome.CLEAR)
                .and(Outcome.found(new Suspect(
                        FindingKind.STALL,
                        new Observation.Stalls(stalls.size(), worst),
                        evidence.job().global(positions),
                        Suspect.stepsWhere(times, step -> longest[step] > 0),
                        Suspect.confirmedIf(times.hasCompute()),
                        Optional.of(Intervention.of(fixes)),
                        Arrays.stream(longest).sum() / times.completeSteps(),
                        positions)));
    }

    private static Observation.Stall describe(OddStep stall) {
        Attribution why = Attribution.of(
                stall.group(),
                stall.peer(),
                step -> step == stall.step(),
                stall.excess(),
                OddStep.inKernels(List.of(stall)));
        return new Observation.Stall(stall.group().rank(stall.peer()), stall.step(), stall.excess(), why.cause());
    }
}
