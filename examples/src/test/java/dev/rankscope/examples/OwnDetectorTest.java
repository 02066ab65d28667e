package dev.rankscope.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Needs;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Clusters;
import dev.rankscope.testkit.Simulation;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Checks a detector of one's own against the simulator, which knows the truth. */
class OwnDetectorTest {
    /** The detector: the rank that spends the least time in communication. */
    private static int leastCommunication(Profile profile) {
        return Collections.min(
                        profile.load(Needs.of(Needs.Part.CALLS)).list(),
                        Comparator.comparingLong(
                                rank -> IntStream.range(0, rank.calls().size())
                                        .mapToLong(rank.calls()::duration)
                                        .sum()))
                .rank();
    }

    @Provide
    Arbitrary<Cluster> clusters() {
        return Clusters.withSlowRank(16).filter(cluster -> cluster.pp() == 1);
    }

    @Property(seed = "12", tries = 25)
    void itFindsTheSlowRankOfAJobWithoutAPipeline(@ForAll("clusters") Cluster cluster) {
        Simulation run = cluster.simulate();
        assertThat(run.slowRanks()).containsExactly(leastCommunication(run.profile()));
    }
}
