package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.ImmutableIntArray;
import dev.rankscope.collectives.Confidence;
import dev.rankscope.collectives.measure.StepTimes;
import dev.rankscope.collectives.whatif.Intervention;
import dev.rankscope.core.FindingKind;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A fault before it is priced and put into words.
 *
 * @param ranks the global ranks that it names
 * @param steps the steps in which it was seen
 * @param fix what removes it in a replay; empty if that is not known
 * @param delay roughly what it adds to a step
 * @param sources the positions of the ranks from which the delay spreads
 */
public record Suspect(
        FindingKind kind,
        Observation seen,
        ImmutableSortedSet<Integer> ranks,
        ImmutableIntArray steps,
        Confidence confidence,
        Optional<Intervention> fix,
        double delay,
        ImmutableSet<Integer> sources) {

    static ImmutableIntArray stepsWhere(StepTimes times, IntPredicate seen) {
        return ImmutableIntArray.copyOf(IntStream.range(0, times.steps()).filter(seen));
    }

    static ImmutableIntArray allSteps(StepTimes times) {
        return stepsWhere(times, step -> true);
    }

    static Confidence confirmedIf(boolean recorded) {
        return recorded ? Confidence.CONFIRMED : Confidence.LIKELY;
    }

    public boolean isCulprit() {
        return kind == FindingKind.SLOW_RANK || kind == FindingKind.SLOW_HOST;
    }
}
