package dev.rankscope.examples;

import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;

/** Feeds a profiler's own events to an analysis, with no file in between. */
public final class FromMemory {
    private static final long MILLISECOND = 1_000_000;

    private FromMemory() {}

    public static void main(String[] args) {
        System.out.println(diagnose());
    }

    /** Four ranks compute for 10 ms, but rank 3 for 14; then all join an all-reduce that takes 1 ms. */
    static Diagnosis diagnose() {
        Profile.Builder builder = Profile.builder();
        CallKind allReduce = CallKind.of("all_reduce").inGroup("dp");
        for (int rank = 0; rank < 4; rank++) {
            for (int step = 0; step < 10; step++) {
                long start = step * 15L * MILLISECOND;
                long arrival = start + (rank == 3 ? 14 : 10) * MILLISECOND;
                long end = start + 15 * MILLISECOND;
                builder.rank(rank)
                        .step(step, start, end)
                        .kernel("gemm", start, arrival)
                        .call(allReduce, arrival, end);
            }
        }
        return SlowRanks.in(builder.build()).diagnose();
    }
}
