package dev.rankscope.collectives.detect;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import dev.rankscope.collectives.measure.Evidence;
import dev.rankscope.collectives.measure.Samples;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds one-off pauses, on the ranks that are not slow otherwise. */
final class StallDetector implements Detector {
    private static final int DESCRIBED = 5;

    @Override
    public Outcome detect(Evidence evidence, Outcome earlier) {
        StepTimes times = evidence.times();
        List<OddStep> stalls = evidence.peers().stream()
                .filter(group -> !group.workVaries())
                .flatMap(group -> OddStep.byPeer(group, earlier.accountedFor()).values().stream())
                .flatMap(List::stream)
                .sorted(Comparator.comparingDouble(stall -> -stall.excess()))
                .toList();
        if (stalls.isEmpty()) {
            return Outcome.CLEAR;
        }
        Intervention.Builder fix = Intervention.builder();
        double[] longest = new double[times.steps()];
        for (OddStep stall : stalls) {
            fix.normalise(
                    stall.group(), stall.peer(), stall.step(), stall.group().isOnePause(stall.peer(), stall.step()));
            longest[stall.step()] = Math.max(longest[stall.step()], stall.excess());
        }
        ImmutableSet<Integer> positions =
                stalls.stream().map(stall -> stall.group().rank(stall.peer())).collect(toImmutableSet());
        return Outcome.found(new Suspect(
                FindingKind.STALL,
                new Observation.Stalls(
                        stalls.size(),
                        stalls.stream()
                                .limit(DESCRIBED)
                                .map(StallDetector::describe)
                                .collect(toImmutableList())),
                evidence.job().global(positions),
                Suspect.stepsWhere(times, step -> longest[step] > 0),
                Suspect.confirmedIf(times.hasCompute()),
                Optional.of(fix.build()),
                Samples.mean(longest),
                positions));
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
