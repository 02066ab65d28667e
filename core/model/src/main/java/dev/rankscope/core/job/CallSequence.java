package dev.rankscope.core.job;

import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import dev.rankscope.core.internal.Quantile;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** One rank's calls of one type in one group, in order: the unit that is lined up across ranks. Immutable. */
public final class CallSequence {
    static final int UNNUMBERED = Integer.MIN_VALUE;

    /** Stands for a gap or an error that cannot be measured. It leaves room for the sums that it takes part in. */
    static final long VERY_LONG = Long.MAX_VALUE / 16;

    /** Enough gaps for a steady median. */
    private static final int SAMPLED_GAPS = 64;

    final int position;
    final RankData data;
    final int[] calls;
    private final Calls all;

    CallSequence(int position, RankData data, int[] calls) {
        this.position = position;
        this.data = data;
        this.calls = calls;
        all = data.calls();
    }

    /** Splits a rank's calls by a key of their kind. */
    static <K> Map<K, CallSequence> split(int position, RankData data, Function<CallKind, K> key) {
        Calls calls = data.calls();
        Ids<K> keys = new Ids<>();
        int[] keyOfKind = calls.kinds().stream()
                .mapToInt(kind -> keys.of(key.apply(kind)))
                .toArray();
        int[] counts = new int[keys.size()];
        for (int call = 0; call < calls.size(); call++) {
            counts[keyOfKind[calls.kindIndex(call)]]++;
        }
        int[][] rows = Arrays.stream(counts).mapToObj(int[]::new).toArray(int[][]::new);
        for (int call = calls.size() - 1; call >= 0; call--) {
            int id = keyOfKind[calls.kindIndex(call)];
            rows[id][--counts[id]] = call;
        }
        Map<K, CallSequence> sequences = new LinkedHashMap<>();
        for (int id = 0; id < rows.length; id++) {
            sequences.put(keys.get(id), new CallSequence(position, data, rows[id]));
        }
        return sequences;
    }

    public int position() {
        return position;
    }

    public RankData data() {
        return data;
    }

    public int size() {
        return calls.length;
    }

    /** Returns where the i-th call stands among all the rank's calls. */
    public int call(int i) {
        return calls[i];
    }

    public long start(int i) {
        return all.start(calls[i]);
    }

    public long end(int i) {
        return all.end(calls[i]);
    }

    public long duration(int i) {
        return all.duration(calls[i]);
    }

    /** Returns a call's size, or -1. */
    public long bytes(int i) {
        return all.hasBytes(calls[i]) ? all.bytes(calls[i]) : -1;
    }

    public CallKind kind(int i) {
        return all.kind(calls[i]);
    }

    int number(int i) {
        return all.hasSequence(calls[i]) ? all.sequence(calls[i]) : UNNUMBERED;
    }

    int[] numbers() {
        int[] numbers = new int[calls.length];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = number(i);
        }
        return numbers;
    }

    /** Returns the number that this rank's profiler gave the step that launched a call, or -1. */
    int step(int i) {
        return all.hasStep(calls[i]) ? data.steps().get(all.step(calls[i])).number() : -1;
    }

    CallSequence pick(int[] rows) {
        int[] picked = new int[rows.length];
        Arrays.setAll(picked, i -> calls[rows[i]]);
        return new CallSequence(position, data, picked);
    }

    CallSequence head(int count) {
        return count >= size() ? this : new CallSequence(position, data, Arrays.copyOf(calls, count));
    }

    /** Returns the times from one end to the next, among {@code count} calls. */
    long[] gaps(int from, int count) {
        long[] gaps = new long[count - 1];
        for (int i = 0; i < gaps.length; i++) {
            gaps[i] = end(from + i + 1) - end(from + i);
        }
        return gaps;
    }

    /** Returns the usual time from one end to the next. */
    long usualGap() {
        long[] gaps = new long[Math.min(size() - 1, SAMPLED_GAPS)];
        Arrays.setAll(gaps, i -> Math.abs(end(i + 1) - end(i)));
        return gaps.length == 0 ? VERY_LONG : Quantile.lowerMedian(gaps);
    }

    /** Returns the call that ends nearest to a moment. */
    int nearest(long time) {
        int before = Math.max(0, Order.floor(size(), this::end, time));
        return before + 1 < size() && end(before + 1) - time < time - end(before) ? before + 1 : before;
    }
}
