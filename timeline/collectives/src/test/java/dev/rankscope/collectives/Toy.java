package dev.rankscope.collectives;

import com.google.common.primitives.Longs;
import dev.rankscope.core.Profile;
import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Needs;
import dev.rankscope.core.data.RankRecorder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A job with exact times, for tests on both sides of a threshold. Each step has eight blocks of 10 ms, and after each
 * block the ranks of a group meet in an all-reduce of 1 ms.
 */
final class Toy {
    static final String LOADER = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__";
    static final int BLOCKS = 8;

    /** A number for each block of each step of each rank. */
    interface Cells {
        double at(int rank, int step, int block);
    }

    private final int ranks;
    private int steps = 10;
    private int groupSize;
    private int meetEvery = 1;
    private double noise = 0.002;
    private long seed = 1;
    private Cells work = (rank, step, block) -> 1;
    private Cells idle = (rank, step, block) -> 0;
    private Cells transfer = (rank, step, block) -> 1;
    private Cells bytes = (rank, step, block) -> 1 << 20;
    private Cells tokens;
    private Cells shapes;
    private String idleName = "";
    private String kernels = "kernels";
    private BiFunction<Integer, Integer, String> kernelName = (rank, block) -> "gemm";
    private IntPredicate meets = step -> true;
    private IntToDoubleFunction late = rank -> 0;
    private boolean sized = true;
    private String type = "allReduce";
    private IntPredicate marked = step -> true;
    private IntPredicate captured = rank -> true;
    private Cells lost = (rank, step, block) -> 0;
    private Consumer<RankRecorder> extra = rank -> {};

    Toy(int ranks) {
        this.ranks = ranks;
        groupSize = ranks;
    }

    Toy steps(int count) {
        steps = count;
        return this;
    }

    Toy groupsOf(int size) {
        groupSize = size;
        return this;
    }

    Toy meetingOnce() {
        meetEvery = BLOCKS;
        return this;
    }

    Toy meetingIn(IntPredicate whichSteps) {
        meets = whichSteps;
        return meetingOnce();
    }

    /** Sets the milliseconds by which each rank begins late. */
    Toy startingLate(IntToDoubleFunction millis) {
        late = millis;
        return this;
    }

    Toy withoutJobSize() {
        sized = false;
        return this;
    }

    Toy calling(String callType) {
        type = callType;
        return this;
    }

    Toy noise(double share) {
        noise = share;
        return this;
    }

    Toy seed(long value) {
        seed = value;
        return this;
    }

    /** Sets a factor on each block's 10 ms. */
    Toy work(Cells factor) {
        work = factor;
        return this;
    }

    Toy slow(int slowRank, double factor) {
        return work((rank, step, block) -> rank == slowRank ? factor : 1);
    }

    /** Sets the milliseconds for which the device idles before each block, under a host range unless the name is empty. */
    Toy idle(String name, Cells millis) {
        idleName = name;
        idle = millis;
        return this;
    }

    /** Pauses a rank at the start of some steps. */
    Toy pause(String name, int who, double millis, Integer... when) {
        return idle(
                name,
                (rank, step, block) -> rank == who
                                && block == 0
                                && (when.length == 0 || List.of(when).contains(step))
                        ? millis
                        : 0);
    }

    Toy transfer(Cells millis) {
        transfer = millis;
        return this;
    }

    Toy bytes(Cells sizes) {
        bytes = sizes;
        return this;
    }

    /** Makes each call an all-to-all that brings so many tokens for the block after it. */
    Toy tokens(Cells counts) {
        tokens = counts;
        return this;
    }

    Toy shapes(Cells counts) {
        shapes = counts;
        return this;
    }

    Toy withoutKernels() {
        kernels = "none";
        return this;
    }

    Toy onCpu() {
        kernels = "operators";
        return this;
    }

    Toy kernelNames(IntFunction<String> names) {
        kernelName = (rank, block) -> names.apply(rank);
        return this;
    }

    Toy alternatingKernels() {
        kernelName = (rank, block) -> block % 2 == 0 ? "attention" : "experts";
        return this;
    }

    Toy marked(IntPredicate whichSteps) {
        marked = whichSteps;
        return this;
    }

    Toy captured(IntPredicate whichRanks) {
        captured = whichRanks;
        return this;
    }

    /** Drops the calls whose cell is not 0. */
    Toy losing(Cells calls) {
        lost = calls;
        return this;
    }

    Toy each(Consumer<RankRecorder> more) {
        extra = more;
        return this;
    }

    Diagnosis diagnose() {
        return SlowRanks.in(profile()).diagnose();
    }

    Profile profile() {
        Profile.Builder builder = Profile.builder();
        IntFunction<RankRecorder> of =
                rank -> captured.test(rank) ? builder.rank(rank) : new RankRecorder("absent", Needs.of());
        SplittableRandom random = new SplittableRandom(seed);
        long[] now = IntStream.range(0, ranks)
                .mapToLong(rank -> nanos(late.applyAsDouble(rank)))
                .toArray();
        for (int step = 0; step < steps; step++) {
            long[] starts = now.clone();
            for (int block = 0; block < BLOCKS; block++) {
                for (int rank = 0; rank < ranks; rank++) {
                    now[rank] = compute(of.apply(rank), rank, step, block, now[rank], random);
                }
                for (int first = 0;
                        first < ranks && (block + 1) % meetEvery == 0 && meets.test(step);
                        first += groupSize) {
                    meet(of, now, first, step, block);
                }
            }
            long end = Longs.max(now) + 10_000;
            for (int rank = 0; rank < ranks; rank++) {
                if (groupSize < ranks) {
                    of.apply(rank).call(CallKind.of("barrier").inGroup("world"), now[rank], end);
                    now[rank] = end;
                }
                if (marked.test(step)) {
                    of.apply(rank).step(step, starts[rank], now[rank]);
                }
            }
        }
        for (int rank = 0; rank < ranks && sized; rank++) {
            int first = rank / groupSize * groupSize;
            extra.accept(of.apply(rank)
                    .worldSize(ranks)
                    .group(
                            "g" + first,
                            "dp",
                            IntStream.range(first, first + groupSize).boxed().toList()));
        }
        return builder.build();
    }

    private long compute(RankRecorder recorder, int rank, int step, int block, long from, SplittableRandom random) {
        long start = from + nanos(idle.at(rank, step, block)) + 10_000;
        long end = start + nanos(10 * work.at(rank, step, block) * (1 + noise * random.nextGaussian()));
        if (!idleName.isEmpty() && start > from + 10_000) {
            recorder.range(idleName, 1, from, start - 10_000);
        }
        if (shapes != null) {
            recorder.workload(start, (long) shapes.at(rank, step, block));
        }
        if (kernels.equals("kernels")) {
            recorder.kernel(kernelName.apply(rank, block), start, end);
        } else if (kernels.equals("operators")) {
            recorder.computesOnCpu().operator("aten::mm", 1, start, end, -1);
        }
        return end;
    }

    private void meet(IntFunction<RankRecorder> of, long[] now, int first, int step, int block) {
        long end = Arrays.stream(now, first, first + groupSize).max().orElseThrow()
                + nanos(transfer.at(first, step, block));
        for (int rank = first; rank < first + groupSize; rank++) {
            CallKind kind = tokens == null
                    ? CallKind.of(type)
                    : CallKind.of("allToAll").withReceivedBytes((long) tokens.at(rank, step, block + 1));
            if (lost.at(rank, step, block) == 0) {
                of.apply(rank)
                        .call(kind.inGroup("g" + first).withBytes((long) bytes.at(rank, step, block)), now[rank], end);
            }
            now[rank] = end;
        }
    }

    private static long nanos(double millis) {
        return Math.round(millis * 1e6);
    }

    /** Returns a normal deviate that depends on nothing but its arguments. */
    static double gaussian(int... keys) {
        return new SplittableRandom(Arrays.hashCode(keys) * 7919L).split().nextGaussian();
    }

    static double savedMillis(Diagnosis diagnosis) {
        return diagnosis.jointSaving().orElseThrow().toNanos() / 1e6;
    }
}
