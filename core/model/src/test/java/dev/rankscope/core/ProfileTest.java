package dev.rankscope.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Capture;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.data.Ranks;
import dev.rankscope.core.data.Step;
import dev.rankscope.core.data.Totals;
import dev.rankscope.core.data.Track;
import dev.rankscope.core.internal.AnalysisContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProfileTest {
    private static final CallKind ALL_REDUCE = CallKind.of("all_reduce").inGroup("dp");

    private static RankRecorder window(String source, int rank, int step, long start) {
        return new RankRecorder(source, Needs.ALL)
                .rank(rank)
                .step(step, start, start + 100)
                .call(ALL_REDUCE, start + 50, start + 60)
                .kernel("gemm", start, start + 50);
    }

    private static Ranks assemble(RankRecorder... captures) {
        return Ranks.of(
                "job",
                Arrays.stream(captures)
                        .map(capture -> Capture.Outcome.of(ImmutableList.of(capture.build())))
                        .toList());
    }

    @Test
    void workBelongsToTheStepThatLaunchedIt() {
        Profile.Builder builder = Profile.builder();
        builder.rank(0)
                .step(8, 100, 200)
                .step(7, 0, 100)
                .call(ALL_REDUCE, OptionalInt.of(1), Launch.at(90), 150, 160)
                .kernel("b", new Track.DeviceStream(0, 7), Launch.at(80), 120, 140)
                .kernel("a", 10, 130)
                .timeOrigin(1000);
        RankData rank = builder.build().load(Needs.ALL).list().get(0);
        assertThat(rank.steps().get(rank.calls().step(0)).number()).isEqualTo(7);
        assertThat(rank.calls().start(0)).isEqualTo(1150);
        assertThat(rank.compute().busy().lengthWithin(0, 2000)).isEqualTo(130);
        assertThat(Maps.transformValues(rank.compute().kernels().inSteps(step -> step == 0), Totals.Total::sum))
                .isEqualTo(Map.of("a", 120L, "b", 20L));
    }

    @Test
    void onACpuOperatorsAroundCommunicationAreNotCompute() {
        RankData rank = new RankRecorder("r", Needs.of(Needs.Part.COMPUTE))
                .computesOnCpu()
                .operator("outer", 1, 0, 100, -1)
                .operator("inner", 1, 10, 30, -1)
                .communicationOperator("c10d::allreduce_", 1, 40, 50)
                .range("enumerate(DataLoader)#next", 1, 100, 150)
                .operator("aten::stack", 1, 110, 120, -1)
                .build();
        assertThat(rank.compute().busy().lengthWithin(0, 200)).isEqualTo(30);
        assertThat(Maps.transformValues(rank.compute().host().overall(), Totals.Total::sum))
                .isEqualTo(
                        Map.of("outer", 70L, "inner", 20L, "c10d::allreduce_", 10L, "enumerate(DataLoader)#next", 50L));
        assertThat(rank.slices().size()).isZero();
    }

    @Test
    void requestsMergeAndLoadedColumnsAreKept() {
        List<Needs> reads = new ArrayList<>();
        Profile profile = Profile.from("counted", 1, (captures, needs, reading) -> {
            reads.add(needs);
            return List.of(
                    Capture.Outcome.of(ImmutableList.of(window("a", 0, 1, 0).build())));
        });
        Needs both = Needs.of(Needs.Part.CALLS).and(Needs.slices(List.of("aten")));
        profile.load(both);
        profile.executor(Runnable::run).load(Needs.slices(List.of("aten::mm")));
        profile.load(Needs.of(Needs.Part.COMPUTE));
        assertThat(reads).containsExactly(both, both.and(Needs.of(Needs.Part.COMPUTE)));
    }

    @Test
    void windowsAreJoinedAndCopiesDropped() {
        Ranks ranks = assemble(window("b", 0, 11, 5000), window("a", 0, 1, 0), window("copy", 0, 1, 0));
        RankData rank = ranks.list().get(0);
        assertThat(rank.steps()).extracting(Step::number).containsExactly(1, 11);
        assertThat(rank.calls().step(1)).isEqualTo(1);
        assertThat(Maps.transformValues(rank.compute().kernels().inSteps(step -> step == 1), Totals.Total::sum))
                .isEqualTo(Map.of("gemm", 50L));
        assertThat(ranks.warnings()).containsExactly("copy is a copy of a and is ignored.");
    }

    @Test
    void unrelatedJobsAreNamed() {
        long today = Duration.ofDays(20_000).toNanos();
        assertThatThrownBy(() -> assemble(window("monday", 0, 1, 0), window("tuesday", 0, 1, 9000)))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("monday", "tuesday");
        assertThatThrownBy(() -> assemble(
                        window("small", 0, 1, 0).worldSize(2),
                        window("large", 1, 1, 0).worldSize(8)))
                .hasMessageContainingAll("small", "large");
        assertThatThrownBy(() -> assemble(window("old", 0, 1, today / 10 * 9), window("new", 1, 1, today)))
                .hasMessageContainingAll("old", "new", "days apart");
    }

    @Test
    void interruptionStopsTheCallAndLeavesNoThread() {
        Profile profile = Profile.from("none", 0, (captures, needs, reading) -> List.of());
        Thread caller = Thread.currentThread();
        AtomicInteger started = new AtomicInteger();
        assertThatThrownBy(() -> AnalysisContext.run(
                        profile,
                        context -> context.workers().map(1_000_000, i -> {
                            caller.interrupt();
                            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
                            return started.incrementAndGet();
                        })))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(started.get()).isLessThan(1_000_000);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("rankscope"));
    }

    @Test
    void rankDataSurvivesSerialisation() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(window("a", 3, 1, 0).build());
        }
        RankData back = (RankData) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertThat(back.rank()).isEqualTo(3);
        assertThat(back.calls().kind(0)).isEqualTo(ALL_REDUCE);
        assertThat(back.calls().duration(0)).isEqualTo(10);
    }

    @Test
    void threadsMayFillDifferentRanks() {
        for (int build = 0; build < 200; build++) {
            Profile.Builder builder = Profile.builder();
            CyclicBarrier start = new CyclicBarrier(4);
            List<Thread> threads = IntStream.range(0, 4)
                    .mapToObj(first -> new Thread(new FutureTask<>(() -> {
                        start.await();
                        for (int rank = first; rank < 256; rank += 4) {
                            builder.rank(rank).step(1, 0, 10);
                        }
                        return first;
                    })))
                    .toList();
            threads.forEach(Thread::start);
            threads.forEach(Uninterruptibles::joinUninterruptibly);
            assertThat(builder.build().load(Needs.of()).list()).hasSize(256);
        }
    }
}
