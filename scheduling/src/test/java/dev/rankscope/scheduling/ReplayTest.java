package dev.rankscope.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.Chart;
import dev.rankscope.core.InputException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final List<String> POLICIES = List.of(
            "fcfs",
            "threshold-30",
            "easy",
            "conservative",
            "seven-mixed",
            "easy-seven-ones",
            "easy-sjbf",
            "easy-saf-guard",
            "easy-wfp3",
            "easy-f1",
            "easy-multifactor");

    /** With exact estimates and simultaneous events, on a machine of 16. */
    private static List<Job> randomJobs(long seed, int count, boolean exact) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(i -> Job.of(
                                "j" + i,
                                5L * random.nextInt(count),
                                5 + 5L * random.nextInt(20),
                                1 + random.nextInt(16))
                        .withUser("u" + random.nextInt(4))
                        .withLimit(exact ? 0 : random.nextInt(200)))
                .toList();
    }

    private static Schedule run(List<Job> jobs, Policy policy) {
        return Replay.of(JobLog.of(jobs)).capacity(16).run(policy);
    }

    @Test
    void eachRuleStartsJobsAsItSays() {
        List<Job> jobs = List.of(
                Job.of("a", 100, 100, 10), Job.of("b", 101, 50, 12), Job.of("c", 102, 500, 6), Job.of("d", 103, 20, 6));
        assertThat(run(jobs, Policy.fcfs()).starts().toArray()).containsExactly(0, 100, 150, 150);
        assertThat(run(jobs, Policy.easy()).starts().toArray()).containsExactly(0, 100, 150, 3);
        assertThat(run(jobs, Policy.conservative()).starts().toArray()).containsExactly(0, 100, 150, 3);
        assertThat(run(jobs, Policy.named("threshold-30")).starts().toArray()).containsExactly(0, 531, 31, 100);
    }

    @Property(seed = "7", tries = 30)
    void everyJobStartsOnceAfterItsSubmissionAndWithinCapacity(@ForAll long seed) {
        for (String name : POLICIES) {
            Schedule schedule = run(randomJobs(seed, 80, false), Policy.named(name));
            assertThat(schedule.metrics().jobs()).isEqualTo(80);
            for (int job = 0; job < 80; job++) {
                long now = schedule.starts.start[job];
                assertThat(now).isGreaterThanOrEqualTo(schedule.starts.work.submit[job]);
                assertThat(IntStream.range(0, 80)
                                .filter(other -> schedule.starts.start[other] <= now
                                        && now < schedule.starts.start[other] + schedule.starts.work.run[other])
                                .map(other -> schedule.starts.work.size[other])
                                .sum())
                        .isLessThanOrEqualTo(16);
            }
        }
    }

    /** With exact estimates a reservation is the start, so later arrivals must not move it. */
    @Property(seed = "8", tries = 100)
    void backfillingNeverDelaysAReservation(@ForAll long seed, @ForAll @IntRange(min = 1, max = 59) int earlier) {
        Schedule all = run(randomJobs(seed, 60, true), Policy.conservative());
        assertThat(run(all.jobs().subList(0, earlier), Policy.conservative()).starts())
                .isEqualTo(all.starts().subArray(0, earlier));

        Map<Job, Long> promised = new HashMap<>();
        Schedule easy = run(randomJobs(seed, 60, false), new Policy("watched", QueueOrder.ARRIVAL, round -> {
            StartRule.STRICT.startJobs(round);
            int free = round.free();
            for (SchedulingPass.Running running :
                    round.queue().isEmpty() ? List.<SchedulingPass.Running>of() : round.running()) {
                free += running.job().size();
                if (free >= round.queue().get(0).size()) {
                    promised.merge(round.queue().get(0), running.expectedEnd(), Math::min);
                }
            }
            StartRule.EASY.startJobs(round);
        }));
        promised.forEach((job, latest) ->
                assertThat(easy.starts.start[easy.jobs().indexOf(job)]).isLessThanOrEqualTo(latest));
    }

    @Property(seed = "9", tries = 5)
    void theIndexForLongQueuesAgreesWithAScan(@ForAll long seed) {
        List<Job> overload = randomJobs(seed, 1000, false);
        assertThat(run(overload, Policy.easy()).starts())
                .isEqualTo(
                        run(overload, Policy.easy("scanned", (queue, job) -> 1)).starts());
    }

    @Property(seed = "10", tries = 10)
    void scoresThatAreSharedOrKeptAgreeWithTheirFormulas(@ForAll long seed) {
        List<Job> overload = randomJobs(seed, 200, false);
        Duration halfLife = Duration.ofMinutes(5);
        QueueOrder kept = Priority.of(Factor.fairShare(halfLife), 1).with(Factor.SIZE, 0.25);
        QueueOrder afresh = (queue, job) -> Math.pow(2, -queue.userShare(job, halfLife) * queue.users())
                + 0.25 * queue.size(job) / queue.capacity();
        assertThat(run(overload, Policy.easy("kept", kept)).starts())
                .isEqualTo(run(overload, Policy.easy("afresh", afresh)).starts());
    }

    @Test
    void anEarlyEndMovesReservationsUpIntoTheTimeThatTheyHeld() {
        List<Job> jobs = List.of(
                Job.of("a", 0, 30, 16).withLimit(100),
                Job.of("b", 1, 200, 10),
                Job.of("c", 2, 10, 16),
                Job.of("d", 3, 150, 6));
        assertThat(run(jobs, Policy.conservative()).starts().toArray()).containsExactly(0, 30, 230, 30);
    }

    @Test
    void lambdasMakeAPolicyAndOneThatStartsNothingIsRefused() {
        Policy widestFirst = new Policy(
                "widest",
                (queue, job) -> queue.size(job),
                round -> round.queue().stream()
                        .filter(job -> job.size() <= round.free())
                        .forEachOrdered(round::start));
        assertThat(run(List.of(Job.of("a", 0, 10, 4), Job.of("b", 0, 10, 14), Job.of("c", 0, 10, 2)), widestFirst)
                        .starts()
                        .toArray())
                .containsExactly(10, 0, 0);
        assertThatThrownBy(() -> run(randomJobs(1, 3, true), new Policy("idle", QueueOrder.ARRIVAL, round -> {})))
                .hasMessageContaining("empty machine");
    }

    @Test
    void scoresAreExplainedWithAndWithoutAReplay() {
        Job running = Job.of("a", 0, 100, 16).withUser("heavy");
        Job second = Job.of("b", 10, 10, 16).withUser("heavy");
        Job third = Job.of("c", 20, 10, 16).withUser("light");
        Priority priority = Priority.of(Factor.WAIT, 1)
                .with(Factor.fairShare(Duration.ofDays(1)), 2)
                .userRanks(Map.of("light", 3));
        Backlog queue = Backlog.at(50, 16)
                .started(running, 0)
                .waiting(second)
                .waiting(third)
                .build();
        assertThat(priority.sort(queue)).containsExactly(third, second);
        assertThat(priority.explain(queue, 0).rows().map(row -> row.getDouble("value")))
                .containsExactly(40 / 71.0, 0.25, 0.2);
        assertThat(run(List.of(running, second, third), Policy.easy("mine", priority))
                        .explain("b", 50))
                .isEqualTo(priority.explain(queue, 0));
    }

    @Test
    void jobsThatCannotRunAreCountedWithTheirReason() {
        Replay replay = Replay.of(JobLog.of(List.of(
                        Job.of("fits", 0, 7200, 1),
                        Job.of("wide", 0, 1, 99),
                        Job.of("instant", 0, 0, 1),
                        Job.of("later", 90_000, 1, 1))))
                .capacity(4);
        Schedules schedules = replay.between(LocalDate.EPOCH, LocalDate.EPOCH)
                .ganttUntil(Duration.ofHours(1))
                .compare(Policy.easy());
        assertThat(schedules.warnings())
                .containsExactly("Skipped 2 jobs (larger than the machine: 1, no run time: 1).");
        assertThat(((Chart.Blocks) schedules.charts().get(4)).blocks())
                .containsExactly(new Chart.Block("fits", "jobs", "1 processor, waited 0 s", 0, 3600, 0, 1));
        assertThatThrownBy(() -> Replay.of(JobLog.of(List.of())).capacity(1).run(Policy.easy()))
                .isInstanceOf(InputException.class);
    }

    @Test
    void tuningIsSeededAndSaysWhenItIsNoBetter() {
        Replay busy = Replay.of(JobLog.of(randomJobs(3, 300, false))).capacity(64);
        assertThat(busy.tuner().generations(3).tune().tables())
                .isEqualTo(
                        busy.executor(task -> {}).tuner().generations(3).tune().tables());
        Tuning idle = busy.capacity(10_000).tuner().generations(1).tune();
        assertThat(idle.isBetter()).isFalse();
        assertThat(idle.summary()).contains("no better");
    }

    @Test
    void aParallelismOfOneStaysOnTheCallersThread() {
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        StartRule noting = pass -> {
            seen.add(Thread.currentThread());
            StartRule.STRICT.startJobs(pass);
        };
        Replay.of(JobLog.of(IntStream.range(0, 20_000)
                        .mapToObj(job -> Job.of("j", job, 1, 1))
                        .toList()))
                .capacity(1)
                .parallelism(1)
                .compare(IntStream.range(0, 8)
                        .mapToObj(i -> new Policy("p" + i, QueueOrder.ARRIVAL, noting))
                        .toArray(Policy[]::new));
        assertThat(seen).containsExactly(Thread.currentThread());
    }

    @Test
    void theRecordAndTheTunedWeightsAreTypedValues() {
        JobLog log = JobLog.of(List.of(
                Job.of("a", 100, 10, 1),
                Job.of("b", 101, 10, 1).withRecordedStart(131),
                Job.of("c", 102, 10, 1).withRecordedStart(152)));
        Replay replay = Replay.of(log).capacity(1);
        Schedule recorded = replay.compare(Policy.fcfs()).recorded().orElseThrow();
        assertThat(recorded.jobs()).extracting(Job::id).containsExactly("b", "c");
        assertThat(recorded.starts().toArray()).containsExactly(31, 52);
        assertThat(recorded.metrics().meanWait()).isEqualTo(40);
        Tuning tuning = replay.tuner().generations(1).tune();
        assertThat(tuning.weights().byFactor())
                .hasSize(9)
                .containsEntry(
                        "wait",
                        tuning.table("weights")
                                .where(row -> row.getString("factor").equals("wait"))
                                .row(0)
                                .getDouble("weight"));
        assertThat(replay.toString()).startsWith("A replay of 3 jobs").contains("capacity of 1");
    }
}
