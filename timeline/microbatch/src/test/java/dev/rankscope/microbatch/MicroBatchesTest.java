package dev.rankscope.microbatch;

import static dev.rankscope.testkit.RankscopeAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.rankscope.core.Finding;
import dev.rankscope.core.InputException;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.testkit.Cluster;
import dev.rankscope.testkit.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MicroBatchesTest {
    private static final String FORWARD = "FullyShardedDataParallel.forward";
    private static final String AUTOGRAD = "autograd::engine::evaluate_function: X";

    @TempDir
    Path folder;

    private static Segmentation segment(Consumer<RankRecorder> events) {
        Profile.Builder builder = Profile.builder();
        events.accept(builder.rank(0));
        return MicroBatches.in(builder.build()).segment();
    }

    @ParameterizedTest
    @EnumSource(Cluster.Framework.class)
    void simulatedPassesAreFoundInEveryFormat(Cluster.Framework framework) {
        boolean piped = framework == Cluster.Framework.UNMARKED || framework == Cluster.Framework.MEGATRON;
        Simulation run = Cluster.of(1, piped ? 3 : 1, 2)
                .steps(2)
                .microBatches(4)
                .framework(framework)
                .task("update_actor")
                .simulate();
        for (Path files : List.of(
                run.writeAscend(folder.resolve("ascend")),
                run.writeKineto(folder.resolve("kineto")),
                run.writeNsight(folder.resolve("nsight")))) {
            Segmentation found = MicroBatches.in(Profile.open(files)).segment();
            assertThat(found).isHealthy().hasNoWarnings();
            assertThat(found.tasks()).extracting(Task::role).containsOnly(Optional.of("Actor"));
            for (int rank = 0; rank < (piped ? 6 : 2); rank++) {
                assertThat(Lists.transform(
                                found.passes(rank),
                                pass -> new Simulation.Pass(pass.phase() == Phase.FORWARD, pass.start(), pass.end())))
                        .isEqualTo(run.passes(rank));
            }
        }
    }

    @Test
    void theBubbleOfAnEvenPipelineIsIdealAndAHeavyStageIsPriced() {
        Cluster even = Cluster.of(1, 4, 1).layers(20).microBatches(8).noise(0).framework(Cluster.Framework.MEGATRON);
        Segmentation found = MicroBatches.in(even.simulate().profile()).segment();
        assertThat(found.table("pipeline_bubble").row(2).getDouble("idealBubble"))
                .isCloseTo(3 / 11.0, within(1e-9));
        assertThat(found.bubbles().get(2)).isCloseTo(3 / 11.0, within(0.01));
        Segmentation heavy =
                MicroBatches.in(even.heavyStage(3, 1.4).simulate().profile()).segment();
        assertThat(heavy).hasFinding("stage-imbalance", 3);
        long saved = even.heavyStage(3, 1.4)
                .simulate()
                .stepTime()
                .minus(even.slowHost(0, 1.1).simulate().stepTime())
                .toNanos();
        assertThat(heavy.findings().get(0).savedPerStep().orElseThrow().toNanos())
                .isCloseTo(saved, withinPercentage(5));
    }

    @Test
    void unevenMicroBatchesAndALongRolloutAreFound() {
        assertThat(MicroBatches.in(Cluster.of(1, 1, 4)
                                .varyingLengths(0.3)
                                .framework(Cluster.Framework.FSDP)
                                .simulate()
                                .profile())
                        .segment())
                .hasFinding("uneven-micro-batches");
        Profile.Builder builder = Profile.builder();
        IntStream.range(0, 4)
                .forEach(rank -> builder.rank(rank).range("generate_sequences", 1, 0, rank == 2 ? 500 : 100));
        Segmentation rollout = MicroBatches.in(builder.build()).segment();
        assertThat(rollout).hasFinding("rollout-tail", 2);
        assertThat(rollout.findings().get(0).savedPerStep()).contains(Duration.ofNanos(300));
    }

    @Test
    void piecesOfAForwardThatTheCaptureCutAreLeftOut() {
        Segmentation found = segment(rank -> rank.range(FORWARD, 1, 0, 10)
                .range(FORWARD, 1, 11, 20)
                .operator(AUTOGRAD, 2, 30, 50, -1)
                .range(FORWARD, 1, 60, 100)
                .range(FORWARD, 1, 70, 80)
                .operator(AUTOGRAD, 2, 110, 150, -1)
                .range(FORWARD, 1, 170, 180));
        assertThat(found.passes(0))
                .containsExactly(
                        new Pass(Phase.BACKWARD, 30, 50),
                        new Pass(Phase.FORWARD, 60, 100),
                        new Pass(Phase.BACKWARD, 110, 150));
        assertThat(found).hasWarning("not captured");
    }

    @Test
    void severalWrappedModulesMakeOneForward() {
        Segmentation found = segment(rank -> rank.range("DistributedDataParallel.forward", 1, 0, 10)
                .range("DistributedDataParallel.forward", 1, 12, 20)
                .operator(AUTOGRAD, 1, 30, 50, -1));
        assertThat(found.passes(0)).containsExactly(new Pass(Phase.FORWARD, 0, 20), new Pass(Phase.BACKWARD, 30, 50));
    }

    @Test
    void aSchedulesRangesLoseTheWaitForTheNeighbour() {
        Segmentation found = segment(rank -> rank.range("Forward 0", 1, 0, 100)
                .communicationOperator("c10d::recv_", 1, 1, 2)
                .operator("aten::mm", 1, 60, 90, 1)
                .communicationOperator("c10d::send", 1, 95, 99)
                .range("PP:1SEND_F0", 1, 101, 102)
                .range("PP:1B0", 1, 110, 200)
                .operator(AUTOGRAD, 2, 150, 190, 1));
        assertThat(found.passes(0))
                .containsExactly(new Pass(Phase.FORWARD, 60, 90), new Pass(Phase.BACKWARD, 150, 190));
    }

    @Test
    void whenNoBackendFitsItSaysWhatToRecord() {
        Segmentation found = MicroBatches.in(
                        Cluster.of(1, 1, 2).withoutCompute().simulate().profile())
                .segment();
        assertThat(found).hasVerdict(Verdict.INCONCLUSIVE);
        assertThat(found.summary()).contains("Record CPU activity");
    }

    @Test
    void tasksComeFromAConfigurationAndTheTimelineIsExported() throws IOException {
        Path config = Files.writeString(folder.resolve("RLMstxConfig.json"), """
                {"config": [{"tasks": [{"roleName": "Wrong", "taskName": "learn"}, {"roleName": "Other", "taskName": "absent"}]},
                  {"tasks": [{"roleName": "Critic", "taskName": "learn", "microBatches": [{"name": "go", "type": "FP"}, {"name": "back", "type": "BP"}]}]}]}
                """);
        Profile.Builder builder = Profile.builder();
        builder.rank(0).range("learn", 1, 1000, 9000).range("go", 1, 2000, 3500).range("back", 1, 4000, 8000);
        Segmentation found = MicroBatches.in(builder.build()).tasksFrom(config).segment();
        assertThat(found.tasks())
                .containsExactly(new Task(
                        0,
                        "learn",
                        Optional.of("Critic"),
                        OptionalInt.empty(),
                        1000,
                        9000,
                        ImmutableList.of(new Pass(Phase.FORWARD, 2000, 3500), new Pass(Phase.BACKWARD, 4000, 8000)),
                        new Pass.Span(1000, 9000)));
        assertThat(found.writeChromeTrace(folder.resolve("t.json")))
                .content()
                .contains("{\"ph\":\"X\",\"name\":\"forward 0\",\"pid\":1,\"tid\":3,\"ts\":1.000,\"dur\":1.500}");
        Files.writeString(config, "{\"config\": ");
        assertThatThrownBy(() -> MicroBatches.in(builder.build()).tasksFrom(config))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("RLMstxConfig.json");
    }

    @Property(seed = "6", tries = 300)
    void passesAreOrderedInsideTheirTaskWhateverTheInputOrder(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> names = List.of(
                List.of(FORWARD, "TransformerBlock", "FSDP::root_pre_forward", "Forward 1", "aten::mm")
                        .get(random.nextInt(5)),
                AUTOGRAD,
                "TransformerLayer",
                "FSDP::post_forward",
                "Enqueue@record_event",
                "c10d::send",
                "update_actor");
        List<Consumer<RankRecorder>> events = new ArrayList<>();
        for (int start = 0; start < 600; start += 10) {
            String name = names.get(random.nextInt(names.size()));
            long from = start;
            long to = from + random.nextInt(name.equals("update_actor") ? 300 : 9) + 1;
            int sequence = random.nextInt(9);
            events.add(rank -> rank.operator(name, name.equals("update_actor") ? 2 : 1, from, to, sequence));
        }
        List<Task> tasks =
                segment(rank -> events.forEach(event -> event.accept(rank))).tasks();
        for (Task task : tasks) {
            long[] times = LongStream.concat(
                            LongStream.concat(
                                    LongStream.of(task.start()),
                                    task.passes().stream()
                                            .flatMapToLong(pass -> LongStream.of(pass.start(), pass.end()))),
                            LongStream.of(task.end()))
                    .toArray();
            assertThat(times).isSorted();
        }
        Collections.shuffle(events, random);
        assertThat(segment(rank -> events.forEach(event -> event.accept(rank))).tasks())
                .isEqualTo(tasks);
    }

    @Test
    void anEndlessTaskFileIsRefused() {
        assumeTrue(Files.exists(Path.of("/dev/zero")));
        MicroBatches query = MicroBatches.in(Cluster.of(1, 1, 2).simulate().profile());
        assertThatThrownBy(() -> query.tasksFrom("/dev/zero"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("limit");
    }

    @ParameterizedTest
    @EnumSource(Cluster.Framework.class)
    void deviceSpansAreTheSimulatorsWithHostsFarAhead(Cluster.Framework framework) {
        Simulation run = Cluster.of(2, framework == Cluster.Framework.UNMARKED ? 2 : 1, 2)
                .framework(framework)
                .hostsAhead(3)
                .kernelsPerBlock(3)
                .overlap()
                .steps(5)
                .simulate();
        for (Profile profile : List.of(
                run.profile(),
                Profile.open(run.writeKineto(folder.resolve("kineto"))),
                Profile.open(run.writeAscend(folder.resolve("ascend"))))) {
            List<Pass> passes = MicroBatches.in(profile).segment().passes(1);
            assertThat(passes)
                    .map(pass -> new Simulation.Pass(
                            pass.phase() == Phase.FORWARD,
                            pass.span().start(),
                            pass.span().end()))
                    .isEqualTo(run.devicePasses(1));
            assertThat(passes.get(0).span().start() - passes.get(0).end())
                    .isGreaterThan(run.stepTime().toNanos());
        }
    }

    @Test
    void waitingInsideAPassIsNotItsWork() {
        Segmentation found = MicroBatches.in(Cluster.of(4, 1, 1)
                        .framework(Cluster.Framework.DDP)
                        .hostsAhead(1)
                        .slowRank(2, 2)
                        .simulate()
                        .profile())
                .segment();
        assertThat(found.findings()).extracting(Finding::kind).containsExactly("slow-passes");
        assertThat(found).hasFinding("slow-passes", 2);
        assertThat(found.passes(0).get(0).work()).isCloseTo(8_000_000L, withinPercentage(5));
    }

    /** Megatron-LM marks no pass: forwards are operators on the main thread, and backwards run on autograd's. */
    @Test
    void megatronIsCutWithoutMarks() {
        Profile.Builder builder = Profile.builder();
        RankRecorder rank = builder.rank(0).step(1, 0, 2000);
        String order = "F0 F1 B0 F2 B1 B2";
        for (int i = 0; i < 6; i++) {
            long start = 300L * i;
            int batch = order.charAt(3 * i + 1) - '0';
            for (int layer = 0; layer < 2; layer++) {
                if (order.charAt(3 * i) == 'F') {
                    rank.operator(
                            "LinearWithGradAccumulationAndAsyncCommunication",
                            1,
                            start + 100L * layer,
                            start + 100L * layer + 90,
                            2 * batch + layer);
                } else {
                    rank.operator(
                            "autograd::engine::evaluate_function: LinearBackward",
                            2,
                            start + 100L * layer,
                            start + 100L * layer + 90,
                            2 * batch + 1 - layer);
                }
            }
            rank.operator("aten::empty", 1, start + 200, start + 205)
                    .communicationOperator("c10d::send", 1, start + 210, start + 220)
                    .communicationOperator("c10d::recv_", 1, start + 225, start + 230);
        }
        rank.operator("aten::_foreach_add_", 1, 1850, 1900, 6);
        assertThat(MicroBatches.in(builder.build()).segment().passes(0))
                .map(pass -> pass.phase().name().charAt(0) + "" + pass.start())
                .containsExactly("F0", "F300", "B600", "F900", "B1200", "B1500");
    }

    @Test
    void aRangeMayHoldAForwardAndABackwardOrOnlyWeights() {
        Profile.Builder builder = Profile.builder();
        builder.rank(0)
                .range("PP:0F0", 1, 0, 90)
                .range("PP:(0F1;3B0)OVERLAP_F_B", 1, 100, 400)
                .operator("aten::linear", 1, 110, 200)
                .operator("autograd::engine::evaluate_function: A", 1, 210, 380)
                .operator("aten::detach", 1, 385, 390)
                .range("PP:3W0", 1, 500, 600)
                .operator("autograd::engine::evaluate_function: A", 1, 510, 590);
        assertThat(MicroBatches.in(builder.build()).segment().passes(0))
                .containsExactly(
                        new Pass(Phase.FORWARD, 0, 90),
                        new Pass(Phase.FORWARD, 110, 200),
                        new Pass(Phase.BACKWARD, 210, 380),
                        new Pass(Phase.WEIGHT, 510, 590));
    }

    @Test
    void timeAndPassesOutsideKnownTasksAreShown() {
        Profile.Builder builder = Profile.builder();
        builder.rank(0)
                .range("update_critic", 1, 0, 250)
                .range("DistributedDataParallel.forward", 1, 10, 100)
                .range("DistributedDataParallel.forward", 1, 500, 1000);
        Segmentation found = MicroBatches.in(builder.build()).segment();
        assertThat(found.tasks())
                .extracting(Task::name, task -> task.passes().size())
                .containsExactly(tuple("update_critic", 1), tuple("other", 1));
        assertThat(found.table("role_time").rows().map(row -> row.getString("role") + " " + row.getDouble("share")))
                .containsExactly("Critic 0.25", "(outside known tasks) 0.75");
    }
}
