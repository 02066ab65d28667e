package dev.rankscope.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.rankscope.core.internal.Order;
import dev.rankscope.scheduling.engine.Nodes;
import dev.rankscope.scheduling.engine.Workload;
import dev.rankscope.scheduling.slurm.AccountTree;
import dev.rankscope.scheduling.slurm.HostList;
import dev.rankscope.scheduling.slurm.Priorities;
import dev.rankscope.scheduling.slurm.Settings;
import dev.rankscope.scheduling.slurm.SlurmFiles;
import dev.rankscope.scheduling.slurm.SlurmModel;
import dev.rankscope.scheduling.slurm.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Single rules, and whole replays, against recordings of a real Slurm. */
class RecordedSlurmTest {
    private static final Path RECORDINGS = Path.of(System.getProperty("rankscope.root"), "../shared/data/ours/slurm");

    @TempDir
    Path folder;

    @BeforeEach
    void needsTheRecordings() {
        assumeTrue(Files.exists(RECORDINGS), "../shared is absent");
    }

    private static List<List<String>> rows(Path file, Splitter cells) throws IOException {
        return Files.readAllLines(file).stream().skip(1).map(cells::splitToList).toList();
    }

    private static SlurmReplay replay(String cluster) {
        return Replay.of(JobLog.open(RECORDINGS.resolve(cluster + "/base/sacct.txt.gz")))
                .on(SlurmCluster.open(RECORDINGS.resolve(cluster + "/base")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"simple", "mixed"})
    void fairTreeAgreesWithSshare(String cluster) throws IOException {
        for (int snapshot = 1; snapshot <= 5; snapshot++) {
            Path file = RECORDINGS.resolve(cluster + "/snapshots/" + snapshot + "/sshare.txt");
            AccountTree tree = new AccountTree(SlurmFiles.read(file));
            Map<Integer, List<String>> users = Maps.uniqueIndex(
                    rows(file, Splitter.on('|').trimResults()).stream()
                            .filter(row -> !row.get(1).isEmpty())
                            .toList(),
                    row -> tree.of(new Settings.Association(row.get(0), row.get(1))));
            double[] usage = new double[tree.size()];
            users.forEach((id, row) -> usage[id] = Double.parseDouble(row.get(4)));
            assertThat(users)
                    .isNotEmpty()
                    .allSatisfy((id, row) -> assertThat(tree.factors(usage)[id])
                            .isCloseTo(Double.parseDouble(row.get(7)), within(1e-6)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"simple", "mixed"})
    void prioritiesAgreeWithSprio(String cluster) throws IOException {
        SlurmModel model = replay(cluster).prepare().model();
        Priorities priorities = new Priorities(model.config);
        int checked = 0;
        for (int snapshot = 1; snapshot <= 5; snapshot++) {
            for (List<String> row : rows(
                    RECORDINGS.resolve(cluster + "/snapshots/" + snapshot + "/sprio.txt"),
                    Splitter.on(' ').omitEmptyStrings())) {
                // A job that never started may be exclusive unseen.
                for (Job job : Iterables.filter(
                        model.work.jobs,
                        each -> each.id().equals(row.get(0))
                                && each.recordedStart().isPresent())) {
                    long waited = Math.round(Double.parseDouble(row.get(5))
                            / model.config.weight("Age")
                            * (cluster.equals("mixed") ? 6 : 8)
                            * 3600);
                    assertThat(priorities.of(
                                    priorities.fixedPart(
                                            job, job.request().orElseThrow().requested(), Values.NONE),
                                    waited,
                                    Double.parseDouble(row.get(7)) / model.config.weight("Fairshare")))
                            .isCloseTo(Long.parseLong(row.get(3)), within(2L));
                    checked++;
                }
            }
        }
        assertThat(checked).isGreaterThan(20);
    }

    /** Backfill and closed partitions keep some nodes from a job, so not every choice can be told from the starts alone. */
    @ParameterizedTest
    @ValueSource(strings = {"simple", "mixed"})
    void placementAgreesWithNodeList(String cluster) {
        SlurmModel model = replay(cluster).prepare().model();
        Workload work = model.work;
        long[] start = work.recordedStarts();
        Nodes nodes = new Nodes(work, model.layout);
        List<Integer> running = new ArrayList<>();
        int same = 0;
        for (int job : Order.by(work.count(), i -> start[i])) {
            if (start[job] >= 0) {
                running.stream()
                        .filter(other -> start[other] + work.run[other] <= start[job])
                        .toList()
                        .forEach(other -> {
                            nodes.release(other);
                            running.remove(other);
                        });
                List<String> real = HostList.expand(
                        work.jobs.get(job).request().orElseThrow().nodeList().orElseThrow());
                IntPredicate isReal =
                        node -> real.contains(model.config.nodes.get(node).name());
                same += nodes.choose(job, node -> true)
                                && Arrays.stream(nodes.nodesOf(job)).allMatch(isReal)
                        ? 1
                        : 0;
                assertThat(nodes.choose(job, isReal))
                        .as("job %s fits where it ran", work.jobs.get(job))
                        .isTrue();
                nodes.take(job, start[job]);
                running.add(job);
            }
        }
        assertThat(same).isGreaterThan((int) (0.8 * work.count()));
    }

    @ParameterizedTest
    @CsvSource({
        "simple, weights/slurm.conf, 789",
        "simple, nodes/slurm.conf, 143",
        "mixed, weights/slurm.conf, 805",
        "mixed, nodes/slurm.conf, 304",
        "mixed, limits/sacctmgr-qos.txt, 1185"
    })
    void aWhatIfComesNearWhatSlurmThenDid(String cluster, String change, double real) {
        SlurmReplay replay = replay(cluster);
        SlurmSchedules found =
                replay.whatIf(replay.cluster.with(RECORDINGS.resolve(cluster).resolve(change)));
        assertThat(found.warnings()).isEmpty();
        assertThat(found.meanWait("slurm").mean())
                .isCloseTo(found.meanWait("recorded").mean(), withinPercentage(10));
        assertThat(found.meanWait("what-if").mean()).isCloseTo(real, withinPercentage(20));
    }

    @Test
    void scontrolGivesWhatSlurmConfGives() throws IOException {
        for (String name : List.of(
                "scontrol-config", "scontrol-node", "scontrol-partition", "sacctmgr-qos", "sacctmgr-assoc", "sshare")) {
            Files.copy(RECORDINGS.resolve("mixed/base/" + name + ".txt"), folder.resolve(name));
        }
        SlurmSchedules shown = Replay.of(JobLog.open(RECORDINGS.resolve("mixed/base/sacct.txt.gz")))
                .on(SlurmCluster.open(folder))
                .replays(2)
                .run();
        assertThat(shown.warnings()).isEmpty();
        assertThat(shown.metrics("slurm"))
                .isEqualTo(replay("mixed").replays(2).run().metrics("slurm"));
    }
}
