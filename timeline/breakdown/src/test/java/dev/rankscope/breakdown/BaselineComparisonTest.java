package dev.rankscope.breakdown;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.rankscope.testkit.Cluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class BaselineComparisonTest {
    private static final Cluster JOB = Cluster.of(1, 1, 4).noise(0);

    private static Comparison compare(Cluster run, Cluster good) {
        return DeviceTime.of(run.simulate().profile()).compare(good.simulate().profile());
    }

    @Test
    void capturesOfOtherLengthsWithoutMarksAreNoChange() {
        for (Cluster run : List.of(JOB, JOB.withoutStepMarks())) {
            Comparison found = compare(run, JOB.steps(3).withoutStepMarks());
            assertThat(found).hasWarning("not marked");
            assertThat(found.kernels())
                    .isNotEmpty()
                    .allSatisfy(kernel ->
                            assertThat(kernel.currentCalls()).isCloseTo(kernel.referenceCalls(), withinPercentage(1)));
        }
    }

    @Test
    void slowerCommunicationShows() {
        assertThat(compare(JOB.slowLink(0, 8), JOB).kernels().get(0).name()).isEqualTo("allReduce");
    }

    @Test
    void aSlowStageIsNotHiddenByTheOthers() {
        Cluster pipeline = Cluster.of(1, 4, 1).noise(0);
        assertThat(compare(pipeline.slowRank(2, 1.3), pipeline).summary()).contains("stage 2", "each call 30% slower");
    }

    @Test
    void aRankCanBeComparedWithItself() {
        assertThat(DeviceTime.of(JOB.slowRank(2, 1.3).simulate().profile())
                        .compare(2, JOB.simulate().profile())
                        .summary())
                .startsWith("Rank 2 spends")
                .contains("each call 30% slower");
    }
}
