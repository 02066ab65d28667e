package dev.rankscope.scheduling;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.rankscope.core.internal.Ids;
import dev.rankscope.core.internal.Order;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The jobs of a replay as columns, in arrival order, with time shifted so that the first comes at 0. */
final class Workload {
    final ImmutableList<Job> jobs;
    final int capacity;
    final long origin;
    final long[] submit;
    final long[] run;
    final long[] estimate;
    final int[] size;
    final int[] user;

    /** For each job, the first one that was submitted in the same second. */
    final int[] firstAtSameTime;

    final ImmutableList<String> users;

    private final Map<Formula, double[]> scores = new ConcurrentHashMap<>();

    /** The jobs must all be replayable on the capacity. */
    Workload(List<Job> unsorted, int capacity) {
        long[] times = unsorted.stream().mapToLong(Job::submit).toArray();
        jobs = Arrays.stream(Order.by(times.length, i -> times[i]))
                .mapToObj(unsorted::get)
                .collect(toImmutableList());
        this.capacity = capacity;
        origin = jobs.isEmpty() ? 0 : jobs.get(0).submit();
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
            user[i] = names.of(job.user());
        }
        users = names.toList();
    }

    /** Returns each job's score. Replays on several threads share them. */
    double[] scores(Formula formula) {
        return scores.computeIfAbsent(
                formula,
                unseen -> IntStream.range(0, count())
                        .mapToDouble(job -> formula.of(this, job))
                        .toArray());
    }

    int count() {
        return submit.length;
    }
}
