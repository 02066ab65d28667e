package dev.rankscope.collectives;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** What a replay changes: the own time of some steps, and the transfer time of some collectives. */
final class Fix {
    /** For a rank, by step: the factors on its busy time and on the rest of its own time. */
    final Map<Integer, double[][]> factors = new HashMap<>();

    /** For a rank, by step: a factor on the own time before each of the step's calls, and after the last. */
    final Map<Integer, Map<Integer, double[]>> blocks = new HashMap<>();

    /** For a set of collectives, the longest that each row's transfer takes. */
    final Map<Matched, IntToLongFunction> transfers = new HashMap<>();

    /** Whether it is known what to change. */
    boolean known = true;

    static Fix unknown() {
        Fix fix = new Fix();
        fix.known = false;
        return fix;
    }

    static Fix of(Collection<Fix> parts) {
        Fix all = new Fix();
        for (Fix part : parts) {
            all.transfers.putAll(part.transfers);
            part.blocks.forEach((rank, bySteps) ->
                    all.blocks.computeIfAbsent(rank, unseen -> new HashMap<>()).putAll(bySteps));
            part.factors.forEach((rank, both) -> {
                for (int step = 0; step < both[0].length; step++) {
                    all.scale(rank, both[0].length, step, both[0][step], both[1][step]);
                }
            });
        }
        return all;
    }

    void scale(int rank, int steps, int step, double busy, double rest) {
        double[][] both = factors.computeIfAbsent(rank, unseen ->
                new double[][] {Stats.of(steps, i -> 1), Stats.of(steps, i -> 1)});
        both[0][step] *= Double.isFinite(busy) ? Math.max(0, busy) : 1;
        both[1][step] *= Double.isFinite(rest) ? Math.max(0, rest) : 1;
    }

    /** Makes a peer's step like a normal one's: block by block after a pause, and otherwise in proportion. */
    void even(PeerGroup group, int peer, int step, boolean pause) {
        int rank = group.rank(peer);
        double share = group.own.normal[step] / group.ledger.own[rank][step];
        double[] mine = pause ? group.blocks(peer, step, false) : new double[0];
        double[] normal = pause ? group.normalBlocks(peer, step, false) : mine;
        if (pause && mine.length == normal.length) {
            double adjustment =
                    group.own.normal[step] / Math.max(1, Arrays.stream(normal).sum());
            blocks.computeIfAbsent(rank, unseen -> new HashMap<>())
                    .put(step, Stats.of(mine.length, i -> mine[i] > 0 ? adjustment * normal[i] / mine[i] : 1));
        } else {
            double busy = group.hasKernels() ? group.busy.normal[step] / group.ledger.busy[rank][step] : share;
            double rest = group.hasKernels()
                    ? (group.own.normal[step] - group.busy.normal[step])
                            / (group.ledger.own[rank][step] - group.ledger.busy[rank][step])
                    : share;
            scale(rank, group.ledger.steps.length, step, busy, rest);
        }
    }
}
