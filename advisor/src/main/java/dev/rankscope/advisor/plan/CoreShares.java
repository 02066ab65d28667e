package dev.rankscope.advisor.plan;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.rankscope.advisor.CpuSet;
import dev.rankscope.core.internal.Order;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Shares a host's usable cores out among its devices, each getting an even part of those near it. */
final class CoreShares {
    /** A claimant's cores, and whether it had to go beyond those near it. */
    record Share(List<CpuSet> cores, boolean remote) {}

    /** Cores that the same claimants may take, and of one speed. */
    private static final class Pool {
        final List<CpuSet> cores = new ArrayList<>();
        final BitSet claimants;
        final boolean fast;
        final int[] claims;
        int left;

        Pool(BitSet claimants, boolean fast, int count) {
            this.claimants = claimants;
            this.fast = fast;
            claims = new int[count];
        }
    }

    private CoreShares() {}

    /** {@code ranges} has the CPUs that each claimant should stay within. A share may be empty if cores run out. */
    static List<Share> divide(List<CpuSet> cores, CpuSet slow, List<CpuSet> ranges) {
        Map<List<Object>, Pool> pools = new LinkedHashMap<>();
        for (CpuSet core : cores) {
            BitSet claimants = new BitSet();
            for (int i = 0; i < ranges.size(); i++) {
                claimants.set(i, ranges.get(i).intersects(core));
            }
            boolean fast = !core.intersects(slow);
            Pool pool =
                    pools.computeIfAbsent(List.of(claimants, fast), key -> new Pool(claimants, fast, ranges.size()));
            pool.cores.add(core);
            pool.left++;
        }
        // Each takes one core in turn, those with the least choice first, from the pools that the fewest others want.
        List<Pool> preferred = pools.values().stream()
                .sorted(Comparator.comparing((Pool pool) -> !pool.fast)
                        .thenComparingInt(pool -> pool.claimants.cardinality()))
                .toList();
        int[] turns = Order.by(ranges.size(), i -> ranges.get(i).size());
        int[] counts = new int[ranges.size()];
        for (boolean progress = true; progress; ) {
            progress = false;
            for (int claimant : turns) {
                progress |= claim(preferred, claimant, counts, true);
            }
        }
        boolean[] remote = new boolean[counts.length];
        for (int claimant = 0; claimant < counts.length; claimant++) {
            remote[claimant] = counts[claimant] == 0
                    && (claim(preferred, claimant, counts, false) || takeFromRichest(preferred, claimant, counts));
        }
        List<Share> shares = IntStream.range(0, counts.length)
                .mapToObj(i -> new Share(new ArrayList<>(), remote[i]))
                .toList();
        for (Pool pool : preferred) {
            int from = 0;
            for (int claimant = 0; claimant < counts.length; claimant++) {
                shares.get(claimant).cores.addAll(pool.cores.subList(from, from + pool.claims[claimant]));
                from += pool.claims[claimant];
            }
        }
        return shares;
    }

    private static boolean claim(List<Pool> pools, int claimant, int[] counts, boolean localOnly) {
        for (Pool pool : pools) {
            if (pool.left > 0 && (!localOnly || pool.claimants.get(claimant))) {
                pool.left--;
                pool.claims[claimant]++;
                counts[claimant]++;
                return true;
            }
        }
        return false;
    }

    /** A main core of one's own matters more than locality. */
    private static boolean takeFromRichest(List<Pool> pools, int claimant, int[] counts) {
        int richest = Ints.indexOf(counts, Ints.max(counts));
        for (Pool pool : counts[richest] > 1 ? Lists.reverse(pools) : List.<Pool>of()) {
            if (pool.claims[richest] > 0) {
                pool.claims[richest]--;
                counts[richest]--;
                pool.left++;
                return claim(pools, claimant, counts, false);
            }
        }
        return false;
    }
}
