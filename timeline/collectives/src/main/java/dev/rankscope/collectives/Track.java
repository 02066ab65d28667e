package dev.rankscope.collectives;

import dev.rankscope.core.data.CallKind;
import dev.rankscope.core.data.Calls;
import dev.rankscope.core.data.RankData;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** One rank's calls of one type in one group, in order: the unit that is lined up across ranks. */
final class Track {
    /** The rank's position among the loaded ranks. */
    final int rank;

    final RankData data;

    /** Positions in the rank's calls. */
    final int[] calls;

    private final Calls all;

    Track(int rank, RankData data, int[] calls) {
        this.rank = rank;
        this.data = data;
        this.calls = calls;
        all = data.calls();
    }

    /** Splits a rank's calls by a key of their kind. */
    static <K> Map<K, Track> split(int rank, RankData data, Function<CallKind, K> key) {
        Calls calls = data.calls();
        Ids<K> keys = new Ids<>();
        int[] keyOfKind = calls.kinds().stream()
                .mapToInt(kind -> keys.of(key.apply(kind)))
                .toArray();
        int[] counts = new int[keys.size()];
        for (int call = 0; call < calls.size(); call++) {
            counts[keyOfKind[calls.kindIndex(call)]]++;
        }
        int[][] positions = Arrays.stream(counts).mapToObj(int[]::new).toArray(int[][]::new);
        for (int call = calls.size() - 1; call >= 0; call--) {
            int id = keyOfKind[calls.kindIndex(call)];
            positions[id][--counts[id]] = call;
        }
        Map<K, Track> tracks = new LinkedHashMap<>();
        for (int id = 0; id < positions.length; id++) {
            tracks.put(keys.get(id), new Track(rank, data, positions[id]));
        }
        return tracks;
    }

    int size() {
        return calls.length;
    }

    long start(int i) {
        return all.start(calls[i]);
    }

    long end(int i) {
        return all.end(calls[i]);
    }

    long duration(int i) {
        return all.duration(calls[i]);
    }

    int sequence(int i) {
        return all.sequence(calls[i]);
    }

    int[] sequences() {
        int[] sequences = new int[calls.length];
        for (int i = 0; i < sequences.length; i++) {
            sequences[i] = sequence(i);
        }
        return sequences;
    }

    CallKind kind(int i) {
        return all.kind(calls[i]);
    }

    /** Returns the number of the step that launched a call, or -1. */
    int step(int i) {
        return stepOf(data, calls[i]);
    }

    static int stepOf(RankData data, int call) {
        int index = data.calls().step(call);
        return index < 0 ? -1 : data.steps().get(index).number();
    }

    /** Returns the first call after {@code from} that another step launched. */
    static int endOfStep(Calls calls, int from) {
        int to = from + 1;
        while (to < calls.size() && calls.step(to) == calls.step(from)) {
            to++;
        }
        return to;
    }

    Track pick(int[] positions) {
        int[] picked = new int[positions.length];
        Arrays.setAll(picked, i -> calls[positions[i]]);
        return new Track(rank, data, picked);
    }

    Track head(int count) {
        return count >= size() ? this : new Track(rank, data, Arrays.copyOf(calls, count));
    }

    /** Returns the times from one end to the next, among {@code count} calls. */
    long[] gaps(int from, int count) {
        long[] gaps = new long[count - 1];
        for (int i = 0; i < gaps.length; i++) {
            gaps[i] = end(from + i + 1) - end(from + i);
        }
        return gaps;
    }

    /** Returns the usual time from one end to the next; very long for a single call. */
    long usualGap() {
        long[] gaps = new long[Math.min(size() - 1, 64)];
        Arrays.setAll(gaps, i -> Math.abs(end(i + 1) - end(i)));
        return gaps.length == 0 ? Long.MAX_VALUE / 16 : Order.median(gaps);
    }

    /** Returns the call that ends nearest to a moment. */
    int nearest(long time) {
        int before = Math.max(0, Order.floor(size(), this::end, time));
        return before + 1 < size() && end(before + 1) - time < time - end(before) ? before + 1 : before;
    }
}
