package dev.rankscope.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.testkit.Cluster;
import java.nio.file.Path;
import java.util.Random;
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

    /** The groups keep their own pace. One rank's first call ends late, and another, unmarked, loses one. */
    @ParameterizedTest
    @CsvSource({"128, 8, true", "128, 8, false", "256, 128, true"})
    void aRankWithAnOddCallStaysInItsGroup(int ranks, int members, boolean late) {
        Profile.Builder job = Profile.builder();
        for (int rank = 0; rank < ranks; rank++) {
            Random pace = new Random(rank / members);
            Random jitter = new Random(1_000 + rank);
            for (int call = 0; call < 300; call++) {
                long end = 20_000_000L * (call + 1) + pace.nextInt(2_000_000) + jitter.nextInt(2_000);
                boolean odd = rank == 5 && call == (late ? 0 : 100);
                if (late || !odd) {
                    job.rank(rank).call(CallKind.of("all_reduce"), end - 5_000_000, end + (odd ? 12_000_000 : 0));
                }
            }
        }
        assertThat(CommStats.of(job.build()).byGroup().table("comm_by_group").size())
                .isEqualTo(ranks / members);
    }
}
