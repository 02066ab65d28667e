package dev.rankscope.scheduling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import dev.rankscope.core.Table;
import dev.rankscope.core.internal.Tree;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.jr.ob.JSON;

class PublicLogsTest {
    private static Path data(String name) {
        Path found = Path.of(System.getProperty("rankscope.root"), "..", "shared", "data", "public", "jobs", name);
        assumeTrue(Files.exists(found), "../shared is absent");
        return found;
    }

    @ParameterizedTest
    @CsvSource({
        "swf/kth-sp2.swf.gz, kth-sp2-starts.csv.gz, 100",
        "csv/cae-portal-2020-04-30.csv, cae-portal-2020-04-30-starts.csv.gz, 340"
    })
    void everyStartTimeMatches(String log, String starts, int capacity) throws IOException {
        Replay replay = Replay.of(JobLog.open(data(log))).capacity(capacity);
        try (var in = new BufferedReader(
                new InputStreamReader(new GZIPInputStream(Files.newInputStream(data(starts))), UTF_8))) {
            List<List<String>> rows =
                    in.lines().map(Splitter.on(',')::splitToList).toList();
            for (int column = 2; column < rows.get(0).size(); column++) {
                int at = column;
                assertThat(replay.run(Policy.named(rows.get(0).get(at)))
                                .starts()
                                .toArray())
                        .isEqualTo(rows.stream()
                                .skip(1)
                                .mapToLong(row -> Long.parseLong(row.get(at)))
                                .toArray());
            }
        }
    }

    @Test
    void logsWhoseColumnsMustBeNamedMatch() {
        Map<String, LogReader> readers = Map.of(
                "csv/alibaba-gpu-2023.csv.gz",
                        JobLog.reader()
                                .column(Column.SUBMIT, "creation_time")
                                .column(Column.START, "scheduled_time")
                                .column(Column.END, "deletion_time")
                                .gpus(),
                "sacct/steps-gpu-noheader.txt",
                        JobLog.reader()
                                .delimiter("☃")
                                .header(
                                        "JobID",
                                        "JobName",
                                        "User",
                                        "Partition",
                                        "NodeList",
                                        "NNodes",
                                        "NCPUS",
                                        "NTasks",
                                        "State",
                                        "Submit",
                                        "Start",
                                        "End",
                                        "Timelimit",
                                        "Elapsed"));
        readers.forEach((name, reader) -> {
            Tree want = new Tree(JSON.std.anyFrom(data("expected.json").toFile()))
                    .get("logs")
                    .get(name);
            want.get("policies").fields().forEach((policy, metrics) -> {
                Table.Row got = Replay.of(reader.open(data(name)))
                        .capacity(want.get("capacity").integer(0))
                        .compare(Policy.named(policy))
                        .table("metrics")
                        .row(0);
                assertThat(got.getLong("jobsSkipped"))
                        .isEqualTo(want.get("jobsSkipped").number(-1));
                Maps.filterKeys(metrics.fields(), key -> !key.equals("external"))
                        .forEach((key, value) -> assertThat(got.getDouble(key))
                                .as(name + key)
                                .isCloseTo(Double.parseDouble(value.text()), withinPercentage(1e-7)));
            });
        });
    }

    @Test
    void samplesForParsingAreRead() {
        assertThat(JobLog.open(data("sacct/all-fields-embedded-pipes.txt")).jobs())
                .hasSize(5)
                .allMatch(job -> job.user().orElseThrow().equals("user001")
                        && job.limit().orElseThrow() == 86_400);
        assertThat(JobLog.reader().gpus().open(data("sacct/slurm-22.5.9.json")).jobs())
                .extracting(Job::runTime, Job::size, job -> job.limit().orElse(0))
                .containsExactly(tuple(124_403L, 16, 172_800L));
        assertThat(JobLog.open(data("sacct/slurm-21.8.8.json")).jobs())
                .extracting(Job::size)
                .containsExactly(4);
        assertThat(JobLog.open(data("sacct/slurm-23.11.5.json")).skipped()).hasSize(1);
    }
}
