package dev.rankscope.scheduling.engine;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.carrotsearch.hppc.IntHashSet;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.Job;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The jobs of a replay as columns, in arrival order, with time shifted so that the first comes at 0. */
public final class Workload {
    /** Three thousand years. Larger times are mistakes, and would overflow the sums of a replay. */
    public static final long LARGEST_TIME = 100_000_000_000L;

    public final ImmutableList<Job> jobs;
    public final int capacity;
    public final long origin;
    public final long[] submit;
    public final long[] run;
    public final long[] estimate;
    public final int[] size;
    public final int[] user;

    /** For each job, the first one that was submitted in the same second. */
    final int[] firstAtSameTime;

    public final ImmutableList<String> users;

    private final Map<Formula, double[]> scores = new ConcurrentHashMap<>();
    private final Supplier<int[]> sizes = Suppliers.memoize(this::distinctSizes);
    private final Supplier<int[]> sizeClasses = Suppliers.memoize(this::classify);

    /** The jobs must all be replayable on the capacity. */
    public Workload(List<Job> unsorted, int capacity) {
        this(unsorted, capacity, unsorted.stream().mapToLong(Job::submit).min().orElse(0));
    }

    /** Counts time from {@code origin}. */
    public Workload(List<Job> unsorted, int capacity, long origin) {
        long[] times = unsorted.stream().mapToLong(Job::submit).toArray();
        jobs = Arrays.stream(Order.by(times.length, i -> times[i]))
                .mapToObj(unsorted::get)
                .collect(toImmutableList());
        this.capacity = capacity;
        this.origin = origin;
        submit = new long[times.length];
        run = new long[times.length];
        estimate = new long[times.length];
        size = new int[times.length];
        user = new int[times.length];
        firstAtSameTime = new int[times.length];
        Ids<String> names = new Ids<>();
        for (int i = 0; i < times.length; i++) {
            Job job = jobs.get(i);
            submit[i] = job.submit() - origin;
            firstAtSameTime[i] = i > 0 && submit[i] == submit[i - 1] ? firstAtSameTime[i - 1] : i;
            run[i] = job.runTime();
            estimate[i] = job.estimate();
            size[i] = job.size();
            user[i] = names.of(job.user().orElse(""));
        }
        users = names.toList();
    }

    /** Returns each job's place among the {@link #sizes}. */
    int[] sizeClasses() {
        return sizeClasses.get();
    }

    /** Returns the sizes that occur, ascending. */
    int[] sizes() {
        return sizes.get();
    }

    private int[] distinctSizes() {
        IntHashSet seen = new IntHashSet();
        Arrays.stream(size).forEach(seen::add);
        int[] distinct = seen.toArray();
        Arrays.sort(distinct);
        return distinct;
    }

    private int[] classify() {
        int[] distinct = sizes();
        return Arrays.stream(size)
                .map(each -> Arrays.binarySearch(distinct, each))
                .toArray();
    }

    /** Returns each job's score. Replays on several threads share them. */
    public double[] scores(Formula formula) {
        return scores.computeIfAbsent(
                formula,
                unseen -> IntStream.range(0, count())
                        .mapToDouble(job -> formula.of(this, job))
                        .toArray());
    }

    public int count() {
        return submit.length;
    }

    /** Returns when each job really started, or {@link ClusterState#NONE}. */
    public long[] recordedStarts() {
        return jobs.stream()
                .mapToLong(job -> job.recordedStart().orElse(-1) < job.submit()
                        ? ClusterState.NONE
                        : job.recordedStart().getAsLong() - origin)
                .toArray();
    }
}
