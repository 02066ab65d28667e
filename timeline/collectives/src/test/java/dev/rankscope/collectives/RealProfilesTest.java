package dev.rankscope.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Maps;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Summary;
import dev.rankscope.core.Table;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.internal.AnalysisContext;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.core.job.AlignedJob;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RealProfilesTest {
    @TestFactory
    Stream<DynamicTest> kinetoCountsAndDurations() {
        return Shared.json("public/kineto/expected.json").get("files").fields().entrySet().stream()
                .map(file -> DynamicTest.dynamicTest(file.getKey(), () -> {
                    Tree want = file.getValue();
                    Profile profile = Profile.open(Shared.data("public/kineto/" + file.getKey()));
                    RankData rank = profile.load(Needs.ALL).list().get(0);
                    assertThat(rank.rank()).isEqualTo(want.get("rank").integer(0));
                    assertThat(rank.steps())
                            .containsExactlyElementsOf(want.get("steps").fields().entrySet().stream()
                                    .map(step -> {
                                        long start = step.getValue()
                                                .get("start_epoch_ns")
                                                .number(0);
                                        return new Step(
                                                Integer.parseInt(step.getKey().substring("ProfilerStep#".length())),
                                                start,
                                                start
                                                        + step.getValue()
                                                                .get("dur_ns")
                                                                .number(0));
                                    })
                                    .toList());
                    want.get("host_comm_calls")
                            .fields()
                            .forEach((name, count) -> assertThat(
                                            IntStream.range(0, rank.slices().size())
                                                    .mapToObj(rank.slices()::name)
                                                    .filter(name::equals))
                                    .hasSize(count.integer(-1)));
                    want.get("nccl_kernels_by_group_and_op")
                            .fields()
                            .values()
                            .forEach(group -> group.fields().forEach((operation, facts) -> {
                                Summary got = CommStats.of(profile)
                                        .byType()
                                        .get(CallKind.of(operation.substring("nccl:".length()))
                                                .type())
                                        .durations();
                                assertThat(List.of(got.count(), got.sum()))
                                        .containsExactly(
                                                facts.get("count").number(-1),
                                                facts.get("total_ns").number(-1));
                            }));
                    long compute =
                            Maps.transformValues(rank.compute().kernels().overall(), Totals.Total::sum)
                                    .entrySet()
                                    .stream()
                                    .filter(kernel -> !kernel.getKey().matches("Mem(cpy|set).*"))
                                    .mapToLong(Map.Entry::getValue)
                                    .sum();
                    assertThat(compute)
                            .isEqualTo(want.get("kernel_total_ns").number(-1)
                                    - want.get("nccl_kernel_total_ns").number(-1));
                }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"db-level0", "db-level1"})
    void ascendCountsAndDurations(String name) {
        Tree want = Shared.json("public/ascend/expected.json")
                .get("dataSets")
                .get(name)
                .fields()
                .values()
                .iterator()
                .next();
        CommStats stats = CommStats.of(Profile.open(Shared.data("public/ascend/" + name)));
        want.get("byOpType")
                .fields()
                .forEach((type, facts) ->
                        assertSame(stats.byType().get(CallKind.of(type).type()).durations(), facts));
        want.get("byRank").fields().forEach((rank, facts) -> {
            CallStats got = stats.byRank().get(Integer.valueOf(rank));
            assertSame(got.durations(), facts);
            assertThat(got.waiting().toNanos()).isCloseTo(facts.get("waitNs").number(-1), within(10L));
        });
    }

    private static void assertSame(Summary got, Tree want) {
        assertThat(got.count()).isEqualTo(want.get("count").number(-1));
        Map.of("sumNs", got.sum(), "minNs", got.min(), "maxNs", got.max())
                .forEach((key, value) ->
                        assertThat(value).as(key).isEqualTo(want.get(key).number(-1)));
    }

    @Test
    void inDlrmRankSevenWaitsLeast() {
        Table waits = CommStats.of(Profile.open(Shared.data("public/kineto/dlrm_8rank")))
                .waits()
                .table("rank_wait");
        assertThat(waits.sortedBy("waitNs").row(0).toString()).startsWith("{rankId=7, collectives=8,");
    }

    @Test
    void glooGroupsAreInferred() {
        AlignedJob job = AnalysisContext.run(Profile.open(Shared.data("ours/recorded/tp2dp4_slow")), AlignedJob::of);
        assertThat(job.sets())
                .extracting(set -> set.group().role() + job.global(set.group().callers()))
                .containsExactlyInAnyOrder(
                        "mesh_tp[0, 1]",
                        "mesh_tp[2, 3]",
                        "mesh_tp[4, 5]",
                        "mesh_tp[6, 7]",
                        "mesh_dp[0, 2, 4, 6]",
                        "mesh_dp[1, 3, 5, 7]");
        assertThat(job.warnings()).singleElement().asString().contains("inferred");
    }
}
