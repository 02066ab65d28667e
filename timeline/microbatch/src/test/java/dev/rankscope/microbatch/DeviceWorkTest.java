package dev.rankscope.microbatch;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.MergedTrace;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Track;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DeviceWorkTest {
    private static final long MS = 1_000_000;
    private static final Track STREAM = new Track.DeviceStream(0, 7);

    @Test
    void aTaskLastsUntilItsKernelsHaveRun() {
        Profile.Builder builder = Profile.builder();
        builder.rank(0)
                .range("update_critic", 1, 0, MS)
                .kernel("k", STREAM, Launch.at(100), 200, 20 * MS)
                .range("update_actor", 1, MS, 2 * MS)
                .kernel("k", STREAM, Launch.at(MS + 100), 20 * MS, 100 * MS);
        assertThat(MicroBatches.in(builder.build())
                        .segment()
                        .table("role_time")
                        .rows()
                        .map(row -> row.getString("role") + " " + row.getDouble("share")))
                .containsExactly("Critic 0.2", "Actor 0.8");
    }

    @Test
    void aRankWithMoreMicroBatchesIsNotHealthy() {
        Profile.Builder builder = Profile.builder();
        for (int rank = 0; rank < 4; rank++) {
            for (long at = 0; at < (rank == 1 ? 40 : 20) * MS; at += 10 * MS) {
                builder.rank(rank)
                        .range("DistributedDataParallel.forward", 1, at, at + 3 * MS)
                        .operator("autograd::engine::evaluate_function: X", 1, at + 3 * MS, at + 9 * MS);
            }
        }
        assertThat(MicroBatches.in(builder.build()).segment()).hasFinding("uneven-micro-batches", 1);
    }

    @Test
    void passesThatTakeTwiceAsLongInSomeStepsAreFound() {
        assertThat(MicroBatches.in(Cluster.of(1, 1, 4)
                                .framework(Cluster.Framework.DDP)
                                .slowRank(2, 2, 3, 7)
                                .simulate()
                                .profile())
                        .segment())
                .hasFinding("slow-passes", 2);
    }

    @Test
    void aTraceOfOneStepHasThatStepsPassesOnBothSides() throws IOException {
        Profile profile = Cluster.of(1, 1, 2)
                .microBatches(1)
                .hostsAhead(3)
                .framework(Cluster.Framework.DDP)
                .simulate()
                .profile();
        StringWriter out = new StringWriter();
        MicroBatches.in(profile)
                .segment()
                .addTo(MergedTrace.of(profile).ranks(0).steps(5, 5), List.of(0))
                .write(out);
        assertThat(Pattern.compile("\"forward 0\"").matcher(out.toString()).results())
                .hasSize(2);
    }

    @Test
    void megatronsSendsAloneMarkThePasses() {
        Profile.Builder builder = Profile.builder();
        List<String> transfers =
                List.of("recv_forward", "send_forward_recv_backward", "send_backward_recv_forward", "send_forward");
        for (int i = 0; i < transfers.size(); i++) {
            builder.rank(0)
                    .range(
                            "megatron.core.pipeline_parallel.p2p_communication." + transfers.get(i),
                            1,
                            100L * i,
                            100L * i + 10);
            builder.rank(1).range(i % 2 == 0 ? "Forward pass" : "Backward pass", 1, 100L * i, 100L * i + 10);
        }
        Segmentation found = MicroBatches.in(builder.build()).segment();
        assertThat(found.passes(0))
                .containsExactly(
                        new Pass(Phase.FORWARD, 10, 100),
                        new Pass(Phase.BACKWARD, 110, 200),
                        new Pass(Phase.FORWARD, 210, 300));
        assertThat(found.passes(1))
                .map(Pass::phase)
                .containsExactly(Phase.FORWARD, Phase.BACKWARD, Phase.FORWARD, Phase.BACKWARD);
    }
}
