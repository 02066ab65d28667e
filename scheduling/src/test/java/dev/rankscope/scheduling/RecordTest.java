package dev.rankscope.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.Result;
import dev.rankscope.core.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The log as Slurm means it, and a flat pool beside what really happened. */
class RecordTest {
    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("log"), text);
    }

    private static Replay waiting(long seconds) {
        return Replay.of(JobLog.of(IntStream.range(0, 4)
                        .mapToObj(i -> Job.of("" + i, 10_000L * i, 100, 4)
                                .withRecordedStart(10_000L * i + seconds)
                                .withAccount("a" + i % 2))
                        .toList()))
                .capacity(8);
    }

    @Test
    void aReplayFarFromTheRecordSaysSoFirst() {
        assertThat(waiting(50).compare(Policy.easy()).verdict()).isEmpty();
        for (Result result : List.of(
                waiting(3600).compare(Policy.easy()),
                waiting(3600).tuner().generations(1).tune())) {
            assertThat(result.verdict()).contains(Verdict.INCONCLUSIVE);
            assertThat(result.summary())
                    .startsWith("Cannot tell what this machine would do: its jobs really waited 60 min");
        }
    }

    @Test
    void aRecordThatExceedsTheCapacityIsAWarning() {
        Job job = Job.of("a", 0, 100, 4).withRecordedStart(0);
        assertThat(Replay.of(JobLog.of(List.of(job, job)))
                        .capacity(4)
                        .compare(Policy.fcfs())
                        .warnings())
                .singleElement()
                .asString()
                .contains("up to 8 processors", "gpus()");
    }

    @Test
    void filtersAndCapacitiesApply() {
        assertThat(waiting(0).accounts("A1").run(Policy.fcfs()).jobs())
                .map(Job::id)
                .containsExactly("1", "3");
        assertThatThrownBy(() -> waiting(0).accounts("a2")).hasMessageContaining("the log has a0, a1");
        Job job = Job.of("a", 0, 100, 4);
        assertThat(Replay.of(JobLog.of(List.of(job, job)))
                        .capacities(4, 8)
                        .compare(Policy.fcfs())
                        .all())
                .map(each -> each.name() + ": " + each.metrics().maxWait())
                .containsExactly("fcfs: 100", "fcfs on 8: 0");
    }

    @Test
    void waitsCountFromEligibleInTheLogsZoneAndASuspendedJobKeepsItsEnd() throws IOException {
        Path log = file(
                "JobID|Submit|Eligible|Start|End|ElapsedRaw|NCPUS\n1|2026-03-28T00:00:00|2026-03-29T01:30:00|2026-03-29T03:30:00|2026-03-29T05:30:00|600|1\n");
        Metrics real = Replay.of(
                        JobLog.reader().zone(ZoneId.of("Europe/Berlin")).open(log))
                .capacity(1)
                .compare(Policy.fcfs())
                .recorded()
                .orElseThrow()
                .metrics();
        assertThat(List.of(real.maxWait(), real.makespan())).containsExactly(3600L, 3 * 3600L);
    }

    @Test
    void cellsThatAreCutShortAreNotMisread() throws IOException {
        Path log = file("""
                JobID   User              Submit ElapsedRaw  Timelimit  AllocTRES NCPUS
                ------- ---- ------------------- ---------- ---------- ---------- -----
                123456+  ann 2026-02-02T08:00:00         60 Partition+ billing=1+     2
                123456+      2026-02-02T08:00:00         60            cpu=2,gre+     2
                """);
        assertThat(JobLog.open(log).jobs())
                .singleElement()
                .satisfies(job -> assertThat(job.limit()).isEmpty());
        assertThatThrownBy(() -> JobLog.reader().gpus().open(log)).hasMessageContaining("cut short");
    }

    @ParameterizedTest
    @CsvSource({"'1 0 0 1000 8 -1 -1 8 4000 -1 1 1 1 1 1 1 -1 -1'", "''"})
    void aPreemptedJobCountsOnce(String summary) throws IOException {
        assertThat(JobLog.open(
                                file(
                                        summary
                                                + "\n1 0 0 400 8 -1 -1 8 4000 -1 2 1 1 1 1 1 -1 -1\n1 -1 100 600 8 -1 -1 8 4000 -1 3 1 1 1 1 1 -1 -1\n"))
                        .jobs())
                .map(Job::runTime)
                .containsExactly(1000L);
    }

    @Test
    void savedWeightsGiveTheSamePolicy() throws IOException {
        Tuning.Weights weights = waiting(0).tuner().generations(1).tune().weights();
        assertThat(Tuning.Weights.open(file(weights.text()))).isEqualTo(weights);
        assertThat(waiting(0).run(weights.policy()).name()).isEqualTo("tuned");
        assertThatThrownBy(() -> Tuning.Weights.open(file("wiat=1"))).hasMessageContaining("wiat=1");
    }
}
