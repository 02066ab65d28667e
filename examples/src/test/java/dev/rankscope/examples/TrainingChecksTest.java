package dev.rankscope.examples;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.advisor.Host;
import dev.rankscope.advisor.HostBuilder;
import dev.rankscope.advisor.HostThread;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.testkit.Cluster;
import org.junit.jupiter.api.Test;

/** Checks that fail a build. Each passes on a good job, and is shown to fail on a bad one; use your own profiles in their place. */
class TrainingChecksTest {
    private static final Cluster JOB = Cluster.of(2, 4, 2).microBatches(16).framework(Cluster.Framework.MEGATRON);

    private static void checkNoStraggler(Profile profile) {
        assertThat(SlowRanks.in(profile).diagnose()).blamesNobody();
    }

    private static void checkBubble(Profile profile) {
        assertThat(MicroBatches.in(profile).segment()).hasValuesBelow("pipeline_bubble", "bubble", 0.25);
    }

    private static void checkBinding(Host host) {
        assertThat(Bindings.on(host).audit()).isHealthy();
    }

    @Test
    void aStragglerFailsTheBuild() {
        checkNoStraggler(JOB.simulate().profile());
        assertThatThrownBy(
                        () -> checkNoStraggler(JOB.slowRank(5, 1.1).simulate().profile()))
                .hasMessageContaining("Rank 5 is slow");
    }

    @Test
    void aLargeBubbleFailsTheBuild() {
        checkBubble(JOB.simulate().profile());
        assertThatThrownBy(() -> checkBubble(JOB.microBatches(4).simulate().profile()))
                .hasMessageContaining("bubble below 0.25");
    }

    @Test
    void aWrongBindingFailsTheBuild() {
        HostBuilder host = Host.builder()
                .cores(CpuSet.parse("0-7"))
                .thread(new HostThread(10, 10, "python", -1, -1, CpuSet.of(0)));
        checkBinding(host.build());
        assertThatThrownBy(() ->
                        checkBinding(host.thread(new HostThread(10, 11, "pt_autograd_0", -1, -1, CpuSet.parse("0-7")))
                                .build()))
                .hasMessageContaining("shares a core");
    }
}
