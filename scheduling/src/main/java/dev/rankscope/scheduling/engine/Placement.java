package dev.rankscope.scheduling.engine;

import com.carrotsearch.hppc.IntArrayList;
import java.util.List;

/** Chooses nodes as Slurm does: the lowest weight first, and then the shortest run of neighbours that is enough. */
final class Placement {
    private Placement() {}

    /** Takes at least {@code count} candidates, by weight and then by position. */
    static int[] choose(List<Node> nodes, IntArrayList candidates, int count) {
        int[] chosen = new int[count];
        int taken = 0;
        for (int from = 0, to = 0; taken < count; from = to) {
            long weight = nodes.get(candidates.get(from)).weight();
            IntArrayList starts = new IntArrayList();
            IntArrayList lengths = new IntArrayList();
            for (; to < candidates.size() && nodes.get(candidates.buffer[to]).weight() == weight; to++) {
                if (to == from || candidates.buffer[to] != candidates.buffer[to - 1] + 1) {
                    starts.add(to);
                    lengths.add(0);
                }
                lengths.buffer[lengths.size() - 1]++;
            }
            for (int left = to - from; left > 0 && taken < count; ) {
                int run = best(lengths, count - taken);
                int some = Math.min(lengths.get(run), count - taken);
                System.arraycopy(candidates.buffer, starts.get(run), chosen, taken, some);
                taken += some;
                left -= lengths.set(run, 0);
            }
        }
        return chosen;
    }

    /** Returns the shortest run that is enough, or else the longest. */
    private static int best(IntArrayList lengths, int needed) {
        int best = 0;
        for (int run = 1; run < lengths.size(); run++) {
            int length = lengths.buffer[run];
            if (lengths.buffer[best] >= needed
                    ? length >= needed && length < lengths.buffer[best]
                    : length > lengths.buffer[best]) {
                best = run;
            }
        }
        return best;
    }
}
