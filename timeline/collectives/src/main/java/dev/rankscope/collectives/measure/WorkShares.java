package dev.rankscope.collectives.measure;

import com.carrotsearch.hppc.DoubleArrayList;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.data.Calls;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How much of each peer's time is explained by its having more or less work than the others, where the trace gives
 * sizes. More work is then not taken for a slower device. Immutable.
 */
public final class WorkShares {
    private static final int SAMPLED_STEPS = 16;

    /** What shows the amount of work. */
    public enum Source {
        /** What each all-to-all brings a rank, for the stretch up to the next. */
        EXPERTS(1),
        /** The shapes of a step's operators. */
        SHAPES(2),
        /** The sizes of those of a step's messages that differ among the peers. */
        MESSAGES(2);

        /** An expert's time grows no faster than its tokens, and attention's no faster than their square. */
        private final double steepest;

        Source(double steepest) {
            this.steepest = steepest;
        }
    }

    /** A stretch of a step, from one block up to another, and the amount of work in it. */
    private record Stretch(int from, int to, double amount) {}

    /** The median and the mean of the peers' amounts in one stretch. */
    private record Usual(double median, double mean) {}

    private final StepTimes times;
    private final List<Integer> ranks;
    private final Source source;
    private final List<List<Usual>> usual;

    /** For each step, the calls whose sizes differ among the peers. */
    private final List<BitSet> varying;

    /** The share by which time grows for a share of more work. */
    private final double elasticity;

    private WorkShares(StepTimes times, List<Integer> ranks, Source source) {
        this.times = times;
        this.ranks = ranks;
        this.source = source;
        varying = IntStream.range(0, source == Source.MESSAGES ? times.steps() : 0)
                .mapToObj(this::varyingCalls)
                .toList();
        DoubleArrayList slopes = new DoubleArrayList();
        usual = IntStream.range(0, times.steps())
                .mapToObj(step -> survey(step, step % (times.steps() / SAMPLED_STEPS | 1) == 0 ? slopes : null))
                .toList();
        elasticity = slopes.isEmpty() ? 0 : Math.min(source.steepest, Samples.median(slopes.toArray()));
    }

    static Optional<WorkShares> among(StepTimes times, List<Integer> ranks) {
        return Arrays.stream(Source.values())
                .filter(source -> ranks.size() > 1 && mayVary(times, ranks, source))
                .map(source -> new WorkShares(times, ranks, source))
                .filter(shares -> shares.elasticity > Thresholds.LEAST_ELASTICITY)
                .findFirst();
    }

    private static boolean mayVary(StepTimes times, List<Integer> ranks, Source source) {
        return switch (source) {
            case EXPERTS -> hasAllToAll(times, ranks.get(0));
            case SHAPES ->
                !times.hasStandIns()
                        && times.job().rank(ranks.get(0)).compute().steps().stream()
                                .anyMatch(step -> step.workload() > 0);
            case MESSAGES ->
                IntStream.range(0, times.steps())
                        .anyMatch(step -> ranks.stream()
                                        .filter(rank -> times.has(rank, step))
                                        .mapToDouble(rank -> times.at(Measure.BYTES, rank, step))
                                        .distinct()
                                        .count()
                                > 1);
        };
    }

    private BitSet varyingCalls(int step) {
        BitSet differing = new BitSet();
        long[] first = null;
        for (int rank : ranks) {
            if (times.has(rank, step)) {
                long[] sizes = sizes(rank, step);
                first = first == null ? sizes : first;
                if (sizes.length != first.length) {
                    return new BitSet();
                }
                for (int i = 0; i < sizes.length; i++) {
                    differing.set(i, differing.get(i) || sizes[i] != first[i]);
                }
            }
        }
        return differing;
    }

    /** Returns the sizes of a step's calls, ascending, since calls on several streams need not keep their order. */
    private long[] sizes(int rank, int step) {
        Calls calls = times.timeline(rank).calls();
        return callsOf(rank, step)
                .mapToLong(call -> calls.hasBytes(call) ? calls.bytes(call) : 0)
                .sorted()
                .toArray();
    }

    private IntStream callsOf(int rank, int step) {
        return IntStream.range(
                times.firstCall(rank, step),
                times.timeline(rank).firstCall(times.window(rank, step).end()));
    }

    private List<Stretch> stretches(int rank, int step) {
        int blocks = (int) callsOf(rank, step).count() + 1;
        if (source == Source.SHAPES) {
            return List.of(new Stretch(0, blocks, (double) times.job()
                    .rank(rank)
                    .compute()
                    .steps()
                    .get(times.windowIndex(rank, step))
                    .workload()));
        } else if (source == Source.MESSAGES) {
            long[] sizes = sizes(rank, step);
            return List.of(new Stretch(
                    0,
                    blocks,
                    varying.get(step).stream()
                            .mapToDouble(i -> (double) sizes[i])
                            .sum()));
        }
        Calls calls = times.timeline(rank).calls();
        int first = times.firstCall(rank, step);
        int[] exchanges = callsOf(rank, step)
                .filter(call -> calls.receivedBytes(call).isPresent())
                .toArray();
        return IntStream.range(0, exchanges.length)
                .mapToObj(i -> new Stretch(
                        exchanges[i] - first + 1,
                        i + 1 < exchanges.length ? exchanges[i + 1] - first + 1 : blocks,
                        (double) calls.receivedBytes(exchanges[i]).orElseThrow()))
                .toList();
    }

    /** Returns the usual amounts of a step, and adds how time changes with them to {@code slopes}. */
    private List<Usual> survey(int step, @Nullable DoubleArrayList slopes) {
        List<Integer> present =
                ranks.stream().filter(rank -> times.has(rank, step)).toList();
        List<List<Stretch>> all =
                present.stream().map(rank -> stretches(rank, step)).toList();
        if (all.stream().map(List::size).distinct().count() != 1) {
            return List.of();
        }
        List<double[]> work = slopes == null
                ? List.of()
                : present.stream().map(rank -> times.workBlocks(rank, step)).toList();
        List<Usual> found = new ArrayList<>();
        for (int i = 0; i < all.get(0).size(); i++) {
            int at = i;
            double[] amounts = Samples.of(all.size(), peer -> all.get(peer).get(at).amount);
            Usual one = new Usual(Samples.median(amounts), Samples.mean(amounts));
            found.add(one);
            if (slopes != null && one.median > 0) {
                double[] spent = Samples.of(
                        all.size(),
                        peer -> Arrays.stream(
                                        work.get(peer),
                                        all.get(peer).get(at).from,
                                        all.get(peer).get(at).to)
                                .sum());
                // The peers with the usual amount are the reference, and the quicker of them, since one may be slow.
                double[] alike = Samples.sorted(Samples.of(
                        spent.length,
                        peer -> Math.abs(amounts[peer] / one.median - 1) <= Thresholds.TELLING_AMOUNT
                                ? spent[peer]
                                : Double.NaN));
                double normal = alike.length == 0 ? Samples.median(spent) : alike[(alike.length - 1) / 4];
                for (int peer = 0; peer < spent.length && normal > 0; peer++) {
                    double more = amounts[peer] / one.median - 1;
                    if (Math.abs(more) > Thresholds.TELLING_AMOUNT) {
                        slopes.add((spent[peer] / normal - 1) / more);
                    }
                }
            }
        }
        return found;
    }

    /** Returns the share by which time grows for a share of more work. */
    public double elasticity() {
        return elasticity;
    }

    public Source source() {
        return source;
    }

    /** Returns, for each block of a rank's step, the factor on its work that an even share would give. */
    public double[] factors(int rank, int step) {
        double[] factors = Samples.of((int) callsOf(rank, step).count() + 1, block -> 1);
        List<Stretch> stretches = stretches(rank, step);
        for (int i = 0; i < usual.get(step).size(); i++) {
            Usual one = usual.get(step).get(i);
            if (one.median > 0) {
                Arrays.fill(
                        factors,
                        stretches.get(i).from,
                        stretches.get(i).to,
                        effort(one.mean, one) / effort(stretches.get(i).amount, one));
            }
        }
        return factors;
    }

    private double effort(double amount, Usual one) {
        return Math.max(Thresholds.LEAST_EFFORT, 1 + elasticity * (amount / one.median - 1));
    }

    /**
     * What the shares of work add to one step.
     *
     * @param net for each peer, in all
     * @param gross for each peer, in the stretches where it has more than an even share
     * @param busiest the sum, over the stretches, of what they add to the peer that has most
     */
    record Extra(ImmutableDoubleArray net, ImmutableDoubleArray gross, double busiest) {}

    Extra extra(int step) {
        double[] net = Samples.of(ranks.size(), peer -> times.has(ranks.get(peer), step) ? 0 : Double.NaN);
        double[] gross = net.clone();
        double[] most = new double[usual.get(step).size()];
        for (int peer = 0; peer < net.length; peer++) {
            if (!Double.isNaN(net[peer])) {
                double[] factors = factors(ranks.get(peer), step);
                double[] work = times.workBlocks(ranks.get(peer), step);
                List<Stretch> stretches = stretches(ranks.get(peer), step);
                for (int i = 0; i < most.length; i++) {
                    double added = IntStream.range(stretches.get(i).from, stretches.get(i).to)
                            .mapToDouble(block -> work[block] * (1 - factors[block]))
                            .sum();
                    net[peer] += added;
                    gross[peer] += Math.max(0, added);
                    most[i] = Math.max(most[i], added);
                }
            }
        }
        return new Extra(
                ImmutableDoubleArray.copyOf(net),
                ImmutableDoubleArray.copyOf(gross),
                most.length == 0 ? Double.NaN : Arrays.stream(most).sum());
    }

    static boolean hasAllToAll(StepTimes times, int rank) {
        return times.job().rank(rank).calls().kinds().stream()
                .anyMatch(kind -> kind.type().equals("allToAll"));
    }
}
