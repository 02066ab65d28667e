package dev.rankscope.core.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Launch;
import dev.rankscope.core.data.RankRecorder;
import dev.rankscope.core.internal.AnalysisContext;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.BiPredicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CallMatcherTest {
    private static final int CALLS = 60;

    /** Four ranks in two pairs. A call's size is its true identity, which matching never looks at. */
    private static Profile job(long seed, boolean named, boolean stepped, BiPredicate<Integer, Integer> lost) {
        Random random = new Random(seed);
        Profile.Builder builder = Profile.builder();
        for (int pair = 0; pair < 2; pair++) {
            long[] clock = {random.nextInt() * 1000L, random.nextInt() * 1000L};
            int[] counted = new int[2];
            long now = 0;
            long stepStart = 0;
            for (int call = 0; call < CALLS; call++) {
                long[] arrival = {now + 1_000_000 + random.nextInt(200_000), now + 1_000_000 + random.nextInt(200_000)};
                now = Longs.max(arrival) + 100_000;
                for (int side = 0; side < 2; side++) {
                    RankRecorder rank = builder.rank(2 * pair + side);
                    CallKind kind = CallKind.of(call % 3 == 0 ? "allGather" : "allReduce")
                            .inGroup(named ? "pair" + pair : "")
                            .withBytes(call);
                    long start = arrival[side] + clock[side];
                    if (!lost.test(2 * pair + side, call)) {
                        rank.call(
                                kind,
                                named ? OptionalInt.of(counted[side]++) : OptionalInt.empty(),
                                Launch.UNKNOWN,
                                start,
                                now + clock[side] + random.nextInt(2_000));
                    }
                    if (stepped && call % 10 == 9) {
                        rank.step(call / 10, stepStart + clock[side], now + clock[side]);
                    }
                }
                stepStart = call % 10 == 9 ? now : stepStart;
            }
        }
        return builder.build();
    }

    private static void assertMatches(Profile profile, int expected) {
        AlignedJob job = AnalysisContext.run(profile, AlignedJob::of);
        for (MatchedCalls set : job.sets()) {
            assertThat(job.global(set.group().callers()).asList()).isIn(List.of(0, 1), List.of(2, 3));
            for (int row = 0; row < set.size(); row++) {
                assertThat(set.members().get(1).bytes(row)).isEqualTo(set.bytes(row));
            }
        }
        assertThat(job.sets().stream()
                        .filter(MatchedCalls::isCollective)
                        .mapToInt(MatchedCalls::size)
                        .sum())
                .isEqualTo(expected);
        assertThat(job.warnings().toString().contains("Left out")).isEqualTo(expected < 2 * CALLS);
    }

    @Property(seed = "2", tries = 400)
    void aLostEventCostsOneCollective(
            @ForAll long seed,
            @ForAll boolean named,
            @ForAll boolean stepped,
            @ForAll @IntRange(max = CALLS - 1) int lost) {
        assertMatches(job(seed, named, stepped, (rank, call) -> rank == 1 && call == lost), 2 * CALLS - 1);
    }

    @Property(seed = "3", tries = 400)
    void lossesOnBothSidesDoNotCancel(
            @ForAll long seed, @ForAll boolean stepped, @ForAll @IntRange(max = 40) int lost) {
        assertMatches(
                job(
                        seed,
                        true,
                        stepped,
                        (rank, call) -> (rank == 0 && call == lost) || (rank == 1 && call == lost + 9)),
                2 * CALLS - 2);
    }

    @Property(seed = "4", tries = 400)
    void lateStartsAndEarlyStopsShiftNothing(
            @ForAll long seed,
            @ForAll boolean stepped,
            @ForAll @IntRange(max = 18) int late,
            @ForAll @IntRange(max = 18) int early) {
        assertMatches(
                job(
                        seed,
                        true,
                        stepped,
                        (rank, call) -> (rank == 0 && call < late) || (rank == 1 && call >= CALLS - early)),
                2 * CALLS - late - early);
    }
}
