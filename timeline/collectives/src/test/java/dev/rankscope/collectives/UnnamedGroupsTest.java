package dev.rankscope.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Profile;
import dev.rankscope.testkit.Cluster;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnnamedGroupsTest {
    @ParameterizedTest
    @CsvSource({"4, 2, 40", "2, 1, 150", "1, 1, 300"})
    void aLargeJobsGroupsAreInferredAsTheyWereNamed(int tensor, int pipeline, int data, @TempDir Path folder) {
        Cluster cluster = Cluster.of(tensor, pipeline, data).steps(4).layers(3).slowRank(5, 1.3);
        Profile unnamed = Profile.open(cluster.withoutMetadata().simulate().writeKineto(folder));
        assertThat(CommStats.of(unnamed).waits().table("rank_wait"))
                .isEqualTo(CommStats.of(cluster.simulate().profile()).waits().table("rank_wait"));
        assertThat(SlowRanks.in(unnamed).diagnose().culprits()).containsExactly(5);
    }
}
