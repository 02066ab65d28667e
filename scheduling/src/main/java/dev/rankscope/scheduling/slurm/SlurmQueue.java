package dev.rankscope.scheduling.slurm;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.predicates.LongPredicate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;

/** The pending jobs in Slurm's order: by their partition's tier, then by priority, then by arrival. */
final class SlurmQueue {
    /** A key holds the tier's rank, the priority and the job, from its high bits to its low, so that keys sort as jobs do. */
    private static final int JOB_BITS = 26;

    private static final int LOWEST_TIER = 31;

    private final SlurmModel model;
    private final long[] tierRank;
    private final LongArrayList keys = new LongArrayList();
    private final BitSet waiting = new BitSet();
    private boolean anyStarted;
    private double[] fairShare;

    SlurmQueue(SlurmModel model) {
        this.model = model;
        long[] tiers = model.config.partitions.stream()
                .mapToLong(SlurmConfig.Partition::tier)
                .toArray();
        tierRank = Arrays.stream(tiers)
                .map(tier -> Math.min(
                        LOWEST_TIER,
                        Arrays.stream(tiers)
                                .filter(other -> other > tier)
                                .distinct()
                                .count()))
                .toArray();
        fairShare = model.tree.factors(new double[model.tree.size()]);
    }

    private long key(int job, long waited) {
        long priority = model.priorities.of(model.fixedPriority[job], waited, fairShare[model.association[job]]);
        return (tierRank[model.layout.demand(job).partition()] << Integer.SIZE | (0xffffffffL - priority)) << JOB_BITS
                | job;
    }

    int size() {
        return keys.size();
    }

    int job(int position) {
        return (int) (keys.buffer[position] & ((1 << JOB_BITS) - 1));
    }

    boolean contains(int job) {
        return waiting.get(job);
    }

    void add(int job) {
        long key = key(job, 0);
        keys.insert(-Arrays.binarySearch(keys.buffer, 0, keys.size(), key) - 1, key);
        waiting.set(job);
    }

    /** The job keeps its position until {@link #dropStarted}. */
    void markStarted(int job) {
        waiting.clear(job);
        anyStarted = true;
    }

    void dropStarted() {
        if (anyStarted) {
            keys.removeAll((LongPredicate) key -> !waiting.get((int) (key & ((1 << JOB_BITS) - 1))));
            anyStarted = false;
        }
    }

    /** Works out all priorities anew, drops the jobs that were cancelled by now, and returns whether any job waits. */
    boolean reorder(long now, double[] factors, IntConsumer withdraw) {
        fairShare = factors;
        for (int position = 0; position < size(); position++) {
            int job = job(position);
            keys.buffer[position] = key(job, now - model.work.submit[job]);
            if (model.cancelled[job] <= now) {
                withdraw.accept(job);
                markStarted(job);
            }
        }
        dropStarted();
        Arrays.sort(keys.buffer, 0, size());
        return size() > 0;
    }
}
