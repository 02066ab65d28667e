package dev.rankscope.core.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rankscope.core.internal.StepFinder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CallLogTest {
    private static final List<CallKind> KINDS = List.of(CallKind.of("allReduce"), CallKind.of("broadcast"));

    // The first two overlap, a gap follows, and the last two touch.
    private static final List<Step> STEPS = List.of(
            new Step(1, 1_050, 1_300), new Step(2, 1_200, 1_400), new Step(3, 1_500, 1_700), new Step(4, 1_700, 1_900));

    @Property(seed = "21", tries = 20)
    void keepsEveryFieldOfCallsThatComeInAnyOrder(@ForAll long seed, @ForAll @IntRange(max = 1_100) int count) {
        List<Integer> shuffled =
                new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(shuffled, new Random(seed));
        CallLog log = new CallLog();
        shuffled.forEach(i -> log.add(KINDS.get(i % 2).withBytes(1L << (i % 40)), -i, Launch.at(i - 5), i, i + 7));

        Calls calls = log.copy().build(STEPS, 1_000, new LaunchLinker(), row -> row);

        assertThat(calls.size()).isEqualTo(count);
        for (int i = 0; i < count; i++) {
            assertThat(List.of(
                            calls.kind(i),
                            calls.sequence(i),
                            calls.start(i),
                            calls.end(i),
                            calls.launch(i),
                            calls.bytes(i),
                            calls.hasStep(i) ? calls.step(i) : -1))
                    .isEqualTo(List.of(
                            KINDS.get(i % 2),
                            -i,
                            1_000L + i,
                            1_007L + i,
                            995L + i,
                            1L << (i % 40),
                            new StepFinder(STEPS).at(995 + i)));
        }
    }
}
