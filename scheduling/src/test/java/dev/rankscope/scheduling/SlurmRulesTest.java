package dev.rankscope.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.TemporaryFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of Slurm's rules alone, on a few jobs whose outcome no timer changes by more than a minute. */
class SlurmRulesTest {
    private static final String TWO_NODES =
            "PriorityType=priority/multifactor\nNodeName=n[1-2] CPUs=8 RealMemory=1000 Gres=gpu:4\nPartitionName=p Nodes=ALL\n";

    @TempDir
    Path folder;

    private SlurmCluster cluster(String conf, String... accounting) throws IOException {
        Files.writeString(folder.resolve("slurm.conf"), conf);
        for (int i = 0; i < accounting.length; i++) {
            Files.writeString(folder.resolve(i + ".txt"), accounting[i]);
        }
        return SlurmCluster.open(folder);
    }

    /** Times are hours. */
    private static Job job(String id, double submit, int hours, int nodes, int gpusEach) {
        return Job.of(id, (long) (submit * 3600), hours * 3600L, 1)
                .withLimit(hours * 3600L)
                .withUser("ann")
                .withRequest(Request.of(new Resources(nodes, nodes, (long) nodes * gpusEach, 0)));
    }

    private static SlurmReplay replay(SlurmCluster cluster, Job... jobs) {
        return Replay.of(JobLog.of(List.of(jobs))).on(cluster).replays(3);
    }

    private static List<Long> startHours(Result result, String policy) {
        return result.table("jobs")
                .rows()
                .map(row -> Math.round(row.getLong(policy + " start") / 3600.0))
                .toList();
    }

    private static List<Long> starts(SlurmCluster cluster, Job... jobs) {
        return startHours(replay(cluster, jobs).run(), "slurm");
    }

    @Test
    void aShortJobIsBackfilledAndALongOneIsNot() throws IOException {
        Job[] jobs = {
            job("running", 0, 4, 1, 4), job("wide", 0.1, 1, 2, 4), job("long", 0.2, 9, 1, 1), job("short", 0.3, 2, 1, 1)
        };
        assertThat(starts(cluster(TWO_NODES), jobs)).containsExactly(0L, 4L, 5L, 0L);
        assertThat(starts(cluster(TWO_NODES).set("SchedulerType", "sched/builtin"), jobs))
                .containsExactly(0L, 4L, 5L, 5L);
        assertThat(starts(cluster(TWO_NODES).set("SchedulerParameters", "bf_window=60"), jobs))
                .containsExactly(0L, 9L, 0L, 0L);
    }

    @Test
    void everyPolicyRunsOnTheNodes() throws IOException {
        SlurmSchedules found = replay(
                        cluster(TWO_NODES),
                        job("running", 0, 4, 1, 4),
                        job("wide", 0.1, 1, 2, 4),
                        job("long", 0.2, 9, 1, 1),
                        job("short", 0.3, 2, 1, 1))
                .compare(Policy.fcfs(), Policy.easy(), Policy.conservative());
        assertThat(startHours(found, "fcfs")).containsExactly(0L, 4L, 5L, 5L);
        assertThat(startHours(found, "easy"))
                .containsExactly(0L, 4L, 5L, 0L)
                .isEqualTo(startHours(found, "conservative"));
    }

    @Test
    void freeGpusOnSeveralNodesAreFragmentation() throws IOException {
        SlurmSchedules found = replay(cluster(TWO_NODES), job("a", 0, 2, 2, 2), job("b", 0.1, 1, 1, 4))
                .run();
        assertThat(startHours(found, "slurm")).containsExactly(0L, 2L);
        assertThat(found.why("b").summary()).contains("fragmentation");
    }

    @ParameterizedTest
    @CsvSource({"CR_Core_Memory, 1", "CR_Core, 0"})
    void memoryCountsOnlyWhereItIsConfigured(String parameters, long start) throws IOException {
        Job big = job("a", 0, 1, 2, 1).withRequest(Request.of(new Resources(2, 2, 2, 1200)));
        assertThat(starts(cluster(TWO_NODES).set("SelectTypeParameters", parameters), big, big))
                .containsExactly(0L, start);
    }

    @Test
    void anAllocationOfWholeNodesIsExclusive() throws IOException {
        Job whole = job("a", 0.1, 1, 1, 1)
                .withRequest(new Request(
                        new Resources(1, 1, 1, 0), Optional.of(new Resources(1, 8, 4, 0)), false, Optional.empty()));
        assertThat(starts(cluster(TWO_NODES), job("shared", 0, 2, 2, 1), whole)).containsExactly(0L, 2L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '/', textBlock = """
            Name|MaxJobsPU       / normal|1      / MaxJobsPU of QOS normal
            Name|GrpTRES         / normal|cpu=1  / GrpTRES of QOS normal
            Account|User|GrpJobs / root||1       / GrpJobs of account root
            Account|User|MaxJobs / root|ann|1    / MaxJobs of user ann
            """)
    void aLimitHoldsAJobOnlyIfLimitsAreEnforced(String header, String row, String reason) throws IOException {
        SlurmCluster cluster = cluster(TWO_NODES, header + "\n" + row);
        Job[] jobs = {job("a", 0, 2, 1, 1), job("b", 0.1, 1, 1, 1)};
        assertThat(starts(cluster, jobs)).containsExactly(0L, 0L);
        assertThat(replay(cluster.set("AccountingStorageEnforce", "limits"), jobs)
                        .run()
                        .why("b")
                        .summary())
                .contains("waits 114", "limit: " + reason);
    }

    @Test
    void aHigherTierAndThenAHigherPriorityGoFirst() throws IOException {
        SlurmCluster cluster = cluster(
                TWO_NODES + "PartitionName=urgent Nodes=ALL PriorityTier=2\nPriorityWeightQOS=100",
                "Name|Priority\nnormal|0\nhigh|5");
        assertThat(starts(
                        cluster,
                        job("a", 0, 1, 2, 4),
                        job("b", 0.1, 1, 2, 4),
                        job("c", 0.2, 1, 2, 4).withQos("high"),
                        job("d", 0.3, 1, 2, 4).withPartition("urgent")))
                .containsExactly(0L, 3L, 2L, 1L);
    }

    @Test
    void aUserWhoHasUsedMuchWaitsLonger() throws IOException {
        Job[] jobs = {
            job("a", 0, 1, 2, 4), job("b", 0.1, 1, 2, 4), job("c", 0.2, 1, 2, 4).withUser("bob")
        };
        assertThat(starts(cluster(TWO_NODES), jobs)).containsExactly(0L, 1L, 2L);
        assertThat(starts(cluster(TWO_NODES).set("PriorityWeightFairshare", "1000"), jobs))
                .containsExactly(0L, 2L, 1L);
    }

    @Test
    void aWhatIfSaysWhatChangesAndWhatCanNoLongerRun() throws IOException {
        SlurmCluster cluster = cluster(TWO_NODES + "AccountingStorageEnforce=limits", "Name|Priority\nnormal|0");
        SlurmReplay replay = replay(cluster, job("a", 0, 2, 2, 4), job("b", 0, 1, 1, 4));
        assertThat(replay.whatIf(cluster.addNodes("p", 1)).summary())
                .startsWith("The change cuts the mean wait by 100%");
        assertThat(replay.whatIf(cluster.set("PriorityMaxAge", "3-0")).summary())
                .startsWith("The change alters no job's start.");
        assertThat(replay.whatIf(cluster.setQos("normal", "MaxTRESPU", "gres/gpu=4"))
                        .summary())
                .startsWith("With the change, 1 job could never start");
        assertThatThrownBy(() -> cluster.set("PriorityWeightAeg", "1")).hasMessageContaining("PriorityWeightAeg");
    }

    @Test
    void aJobThatStillRunsHoldsItsNodes() throws IOException {
        Path log = Files.writeString(folder.resolve("sacct"), """
                JobID|Submit|Start|End|ElapsedRaw|NCPUS|AllocTRES|Timelimit
                1|2026-02-02T08:00:00|2026-02-02T08:00:00|Unknown|86400|8|cpu=8,gres/gpu=4,node=1|2-00:00:00
                2|2026-02-02T09:00:00|2026-02-02T09:00:00|2026-02-02T12:00:00|10800|8|cpu=8,gres/gpu=4,node=1|03:00:00
                3|2026-02-02T10:00:00|2026-02-02T12:00:00|2026-02-02T13:00:00|3600|8|cpu=8,gres/gpu=4,node=1|03:00:00
                """);
        SlurmSchedules found =
                Replay.of(JobLog.open(log)).on(cluster(TWO_NODES)).run();
        assertThat(startHours(found, "slurm")).containsExactly(0L, 1L, 4L);
        assertThat(found.verdict()).isEmpty();
        assertThat(Replay.of(JobLog.open(log))
                        .on(SlurmCluster.open(folder).addNodes("p", 1))
                        .run()
                        .verdict())
                .contains(Verdict.INCONCLUSIVE);
        assertThat(Replay.of(JobLog.reader().gpus().open(log))
                        .capacity(8)
                        .compare(Policy.easy())
                        .summary())
                .startsWith("Cannot tell: 1 job still ran");
    }

    @Test
    void tunedWeightsAreJudgedOnTheUnseenHalfAndCanBeGivenBack() throws IOException {
        // Each day a long wide job comes just before many short ones, and the present weights favour it.
        List<Job> jobs = new ArrayList<>();
        for (int day = 0; day < 6; day++) {
            jobs.add(job("first" + day, 24 * day, 1, 2, 4));
            jobs.add(job("wide" + day, 24 * day + 0.1, 6, 2, 4));
            for (int i = 0; i < 8; i++) {
                jobs.add(job(day + "-" + i, 24 * day + 0.2, 1, 1, 1).withQos("high"));
            }
        }
        SlurmCluster cluster = cluster(TWO_NODES + "PriorityWeightJobSize=1000", "Name|Priority\nnormal|0\nhigh|5");
        SlurmReplay replay = replay(cluster, jobs.toArray(Job[]::new));
        SlurmTuning tuning = replay.tuner().tune();
        assertThat(tuning.isBetter()).isTrue();
        assertThat(tuning.summary()).contains("What gets worse: ", "jobs of 5-8 GPUs", "PriorityWeightQOS=");
        assertThat(cluster.with(Files.writeString(folder.resolve("new"), tuning.lines()))
                        .weights())
                .isEqualTo(tuning.cluster().weights());
    }

    @Property(seed = "5", tries = 15)
    void noNodeIsEverOverfullAndEveryJobStarts(@ForAll long seed) throws IOException {
        try (TemporaryFolder temporary = TemporaryFolder.create()) {
            folder = temporary.path();
            Random random = new Random(seed);
            Job[] jobs = IntStream.range(0, 40)
                    .mapToObj(i -> job(
                            "" + i,
                            random.nextDouble(10),
                            1 + random.nextInt(3),
                            1 + random.nextInt(2),
                            random.nextInt(5)))
                    .toArray(Job[]::new);
            SlurmSchedules found = replay(cluster(TWO_NODES), jobs).compare(Policy.conservative());
            for (String policy : List.of("slurm", "conservative")) {
                assertThat(found.metrics(policy).jobs()).isEqualTo(40);
                Table all = found.table("jobs");
                assertThat(all.rows())
                        .allSatisfy(at -> assertThat(all.rows()
                                        .filter(row -> row.getLong(policy + " start") <= at.getLong(policy + " start")
                                                && at.getLong(policy + " start") < row.getLong(policy + " end"))
                                        .mapToLong(row -> row.getLong("size"))
                                        .sum())
                                .isLessThanOrEqualTo(8));
            }
        }
    }

    @Test
    void aLoginNodeWithoutMemoryChangesNothing() throws IOException {
        Job big = job("a", 0, 1, 2, 1).withRequest(Request.of(new Resources(2, 2, 2, 1200)));
        assertThat(starts(cluster(TWO_NODES.replace("ALL", "n[1-2]") + "NodeName=login"), big, big))
                .containsExactly(0L, 1L);
    }

    @Test
    void unevenJobsNeitherOverfillNodesNorGetLost() throws IOException {
        Job five = job("a", 0, 1, 2, 1).withRequest(Request.of(new Resources(2, 2, 5, 0)));
        assertThat(starts(cluster(TWO_NODES), five, five)).containsExactly(0L, 1L);
        Job all = job("a", 0, 1, 2, 1).withRequest(Request.of(new Resources(2, 96, 0, 0)));
        assertThat(starts(cluster("NodeName=a CPUs=32\nNodeName=b CPUs=64\nPartitionName=p Nodes=ALL"), all, all))
                .containsExactly(0L, 1L);
    }

    @Test
    void hyperthreadsOnALargeNodeAreNotAWholeSmallOne() throws IOException {
        Job job = job("a", 0, 1, 1, 0)
                .withRequest(new Request(
                        new Resources(1, 8, 0, 0), Optional.of(new Resources(1, 16, 0, 0)), false, Optional.of("b")));
        assertThat(starts(cluster("NodeName=a CPUs=16\nNodeName=b CPUs=128\nPartitionName=p Nodes=ALL"), job, job, job))
                .containsOnly(0L);
    }

    @Test
    void jobsBeforeTheChosenDaysStillHoldTheirNodes() throws IOException {
        LocalDate second = LocalDate.EPOCH.plusDays(1);
        Metrics found = Replay.of(JobLog.of(List.of(job("early", 0, 27, 2, 4), job("late", 25, 2, 2, 4))))
                .between(second, second)
                .on(cluster(TWO_NODES))
                .run()
                .metrics("slurm");
        assertThat(found.jobs()).isOne();
        assertThat(found.meanWait()).isBetween(7200.0, 7260.0);
        assertThat(found.utilisation()).isBetween(0.49, 0.5);
    }

    @Test
    void aLogWithoutGpusIsMeasuredInCpus() throws IOException {
        SlurmSchedules found = replay(cluster(TWO_NODES), job("a", 0, 1, 2, 0)).run();
        assertThat(found.summary()).contains("16 CPUs");
        assertThat(found.warnings()).anyMatch(warning -> warning.contains("AccountingStorageTRES"));
    }

    @Test
    void aChangeThatCanHaveNoEffectIsSaid() throws IOException {
        SlurmCluster cluster = cluster(TWO_NODES.replace("ALL", "n[1-2]"));
        Path edit = Files.writeString(folder.resolve("edit"), "PriorityWeightFairshar=1\nNodeName=n3");
        assertThat(String.join(
                        " ",
                        replay(cluster, job("a", 0, 1, 1, 1))
                                .whatIf(cluster.with(edit))
                                .warnings()))
                .contains("does not read PriorityWeightFairshar", "No partition has the new nodes n3");
    }

    @Test
    void aLimitOfOnePartitionDoesNotHoldOnAnother() throws IOException {
        SlurmCluster cluster = cluster(
                TWO_NODES + "AccountingStorageEnforce=limits",
                "Account|User|Partition|MaxJobs\nroot|ann|other|1\nroot|ann||");
        assertThat(starts(cluster, job("a", 0, 1, 1, 1), job("b", 0, 1, 1, 1))).containsOnly(0L);
        assertThat(cluster.warnings()).anyMatch(warning -> warning.contains("in one partition"));
    }

    @Test
    void aSmallerFlatPoolMustHoldTheSameJobs() {
        assertThatThrownBy(() -> Replay.of(JobLog.of(List.of(Job.of("a", 0, 10, 8))))
                        .capacities(8, 4)
                        .compare(Policy.easy()))
                .hasMessageContaining("cannot replay the same jobs");
    }
}
