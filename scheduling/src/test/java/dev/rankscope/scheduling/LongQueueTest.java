package dev.rankscope.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The shortcuts for long queues must start every job exactly when the plain definitions do. */
class LongQueueTest {
    private static final int CAPACITY = 32;

    private static List<Job> overload(Random random, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Job.of(
                                "j" + i,
                                10L * random.nextInt(count / 4),
                                5 + random.nextInt(300),
                                1 + random.nextInt(CAPACITY))
                        .withUser("u" + random.nextInt(6))
                        .withLimit(random.nextInt(900)))
                .sorted(Comparator.comparingLong(Job::submit))
                .toList();
    }

    private static Schedule run(List<Job> jobs, Policy policy) {
        return Replay.of(JobLog.of(jobs)).capacity(CAPACITY).run(policy);
    }

    @Property(seed = "21", tries = 12)
    void builtInOrdersAgreeWithTheSameScoresFromACaller(@ForAll long seed) {
        Random random = new Random(seed);
        List<Job> jobs = overload(random, 300);
        Priority mixed = Priority.sevenFactors(
                        random.ints(7, -2, 3).asDoubleStream().toArray())
                .with(Factor.SMALL_AREA, random.nextInt(2))
                .with(Factor.age(Duration.ofMinutes(30)), random.nextInt(2));
        for (QueueOrder order :
                List.of(mixed, mixed.guarded(Duration.ofHours(2)), QueueOrder.SHORTEST, QueueOrder.F1)) {
            assertThat(run(jobs, Policy.easy("built in", order)).starts())
                    .isEqualTo(run(jobs, Policy.easy("own", (queue, job) -> order.score(queue, job)))
                            .starts());
        }
    }

    @Property(seed = "22", tries = 3)
    void theIndexOfGapsFindsWhatASearchFinds(@ForAll long seed) {
        List<Job> jobs = overload(new Random(seed), 260);
        assertThat(run(jobs, Policy.conservative()).starts())
                .isEqualTo(run(jobs, new Policy("plain", QueueOrder.ARRIVAL, new PlainConservative()))
                        .starts());
    }

    /** Conservative backfilling as it is defined. */
    private static final class PlainConservative implements StartRule {
        private final Map<Job, Long> reserved = new HashMap<>();
        private int running;

        @Override
        public void startJobs(SchedulingPass pass) {
            List<Job> queue = pass.queue();
            boolean ended = pass.running().size() < running;
            for (Job job : queue) {
                if (ended || !reserved.containsKey(job)) {
                    reserved.remove(job);
                    reserved.put(job, earliest(pass, job));
                }
            }
            for (Job job : queue) {
                if (reserved.get(job) == pass.now()) {
                    reserved.remove(job);
                    pass.start(job);
                } else {
                    pass.wakeAt(reserved.get(job));
                }
            }
            running = pass.running().size();
        }

        private long earliest(SchedulingPass pass, Job job) {
            TreeMap<Long, Integer> changes = new TreeMap<>(Map.of(pass.now(), pass.free()));
            pass.running()
                    .forEach(
                            each -> changes.merge(each.expectedEnd(), each.job().size(), Integer::sum));
            reserved.forEach((other, start) -> {
                changes.merge(start, -other.size(), Integer::sum);
                changes.merge(start + other.estimate(), other.size(), Integer::sum);
            });
            int free = 0;
            long start = -1;
            for (var change : changes.entrySet()) {
                if (start >= 0 && change.getKey() - start >= job.estimate()) {
                    break;
                }
                free += change.getValue();
                start = free < job.size() ? -1 : start < 0 ? change.getKey() : start;
            }
            return start;
        }
    }
}
