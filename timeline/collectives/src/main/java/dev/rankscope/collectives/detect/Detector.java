package dev.rankscope.collectives.detect;

import com.google.common.collect.ImmutableList;
import dev.rankscope.collectives.measure.Evidence;

/** Looks for one sort of fault. It is stateless, so one instance serves every diagnosis. */
public interface Detector {
    /** All detectors, in the order in which they run. A detector sees what those before it found. */
    static ImmutableList<Detector> all() {
        return ImmutableList.of(
                new SlowRankDetector(),
                new LoneStageDetector(),
                new InputImbalanceDetector(),
                new StallDetector(),
                new StageImbalanceDetector(),
                new ExpertImbalanceDetector(),
                new DataImbalanceDetector(),
                new SlowLinkDetector(),
                new SlowPairDetector(),
                new AbsentRankDetector(),
                new RegressionDetector(),
                new BlindSpotDetector(),
                new UnexplainedWaitDetector());
    }

    /** {@code earlier} is the sum of the outcomes so far. */
    Outcome detect(Evidence evidence, Outcome earlier);
}
