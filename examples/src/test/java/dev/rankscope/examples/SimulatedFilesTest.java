package dev.rankscope.examples;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;

import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.testkit.Clusters;
import dev.rankscope.testkit.Simulation;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests a tool that reads profiler files, on files whose truth is known. It needs JUnit alone, without jqwik. */
class SimulatedFilesTest {
    @Test
    void theSlowRankIsFoundInAscendDatabases(@TempDir Path folder) {
        Simulation run = Clusters.random(3, 8).slowRank(1, 1.5).simulate();
        assertThat(SlowRanks.in(Profile.open(run.writeAscend(folder))).diagnose())
                .blamesExactly(1);
    }
}
