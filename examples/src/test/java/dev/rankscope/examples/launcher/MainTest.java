package dev.rankscope.examples.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.rankscope.core.Progress;
import dev.rankscope.core.internal.Tree;
import dev.rankscope.scheduling.JobLog;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.testkit.Cluster;
import java.io.ByteArrayOutputStream;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.jr.ob.JSON;

class MainTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("rankscope.root"), "examples");

    private final StringWriter out = new StringWriter();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private int run(String line) {
        String[] words = Splitter.on(' ')
                .splitToStream(line)
                .map(word -> word.replace("@", EXAMPLES + "/"))
                .toArray(String[]::new);
        return Main.run(out, new PrintStream(err, true, UTF_8), words);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "diagnose @sample --baseline @sample --steps 3-8|rank_wait",
                "microbatches @sample --backend ddp|micro_batches",
                "schedule @data/jobs.swf --policy=EASY,conservative|metrics",
                "tune @data/jobs.swf --metric meanWait|tuning",
                "bind @data/node0/lscpu-p.txt @data/node0/nvidia-smi-topo.txt|plan"
            })
    void eachCommandPrintsJsonAloneAndWritesItsReport(String line, String table, @TempDir Path folder) {
        assertThat(run(line + " --json --out " + folder)).isZero();
        assertThat(new Tree(JSON.std.anyFrom(out.toString()))
                        .get("tables")
                        .get(table)
                        .items())
                .isNotEmpty();
        assertThat(folder.toFile().list()).contains("report.html", table + ".csv");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "diagnose @absent|does not exist",
                "diagnose @data|holds no profile",
                "schedule @data/jobs.swf --policy best|easy-saf",
                "bind --capacity 3|Unknown option",
                "frobnicate|Unmatched argument",
                "diagnos @sample|Did you mean diagnose",
                "help diagnos|Did you mean diagnose",
                "diagnose @sample --basline @sample|Did you mean --baseline",
                "--json @sample|Unmatched argument",
                "--json diagnose @absent|does not exist",
                "diagnose @sample @sample|Unmatched argument",
                "diagnose @sample --steps 9-3|--steps",
                "diagnose @sample --steps 1-2 --steps 3-4|only once",
                "--out a diagnose @sample --out b|only once",
                "schedule @data/jobs.swf --capacity 0|--capacity",
                "schedule @data/jobs.swf --from 2026-02-01 --to 2026-01-01|is before",
                "bind @data/node0/lscpu-p.txt --workers -1|--workers",
                "microbatches @sample --backend best|expected one of",
                "diagnose @sample --out @shell.jsh|cannot be written"
            })
    void badInputExitsWithTwoAndSaysWhy(String line, String message) {
        assertThat(run(line)).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains(message);
    }

    @Test
    void runningOutOfMemorySaysHowToAllowMore() {
        Writer exhausted = failingWith(new OutOfMemoryError());
        assertThat(Main.run(exhausted, new PrintStream(err, true, UTF_8), "--help"))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("JAVA_OPTS=-Xmx").hasLineCount(1);
    }

    @Test
    void theProgressBarWipesItself() {
        Progress bar = new ProgressBar(new PrintStream(err, true, UTF_8));
        bar.update("Reading ranks", 1, 2);
        bar.update("Reading ranks", 2, 2);
        assertThat(err.toString(UTF_8))
                .contains("Reading ranks [###############", "1/2")
                .endsWith("\r\033[K");
    }

    private static Writer failingWith(Throwable failure) {
        return new FilterWriter(Writer.nullWriter()) {
            @Override
            public void flush() throws IOException {
                Throwables.throwIfUnchecked(failure);
                throw new IOException(failure.getMessage());
            }
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"--json", "--help", "--version", "--steps=3-8"})
    void aFailedWriteIsAFailure(String option) {
        String[] words = option.equals("--version")
                ? new String[] {option}
                : new String[] {"diagnose", EXAMPLES + "/sample", option};
        assertThat(Main.run(
                        failingWith(new IOException("No space left on device")),
                        new PrintStream(err, true, UTF_8),
                        words))
                .isEqualTo(Main.FAILED);
        assertThat(err.toString(UTF_8)).contains("standard output cannot be written (No space left on device)");
    }

    @Test
    void anInternalIllegalArgumentIsABugWithAStackTrace() {
        assertThat(Main.run(
                        failingWith(new IllegalArgumentException("inside")),
                        new PrintStream(err, true, UTF_8),
                        "--help"))
                .isEqualTo(Main.BUG);
        assertThat(err.toString(UTF_8))
                .contains("a bug in Rankscope", "IllegalArgumentException: inside", "\tat dev.rankscope");
    }

    @Test
    void optionsBeforeTheCommandDoNotChangeTheQuestion(@TempDir Path folder) {
        Path healthy = Cluster.of(1, 1, 4).simulate().writeKineto(folder.resolve("healthy"));
        assertThat(run("--out " + folder.resolve("o") + " --json diagnose " + healthy))
                .isZero();
        assertThat(out.toString()).startsWith("{\"verdict\":\"healthy\"");
        assertThat(folder.resolve("o/report.html")).content(UTF_8).contains("Diagnosis of healthy");
    }

    @Test
    void withoutACommandTheBundledProfileIsDiagnosed(@TempDir Path folder) {
        assertThat(run("--out " + folder)).isZero();
        assertThat(out.toString()).startsWith("1 of 4 ranks is slow: rank 2.").contains("./rankscope bind --pid PID");
    }

    @ParameterizedTest
    @CsvSource({
        "--version,rankscope 0.",
        "help,microbatches",
        "--help,shell",
        "diagnose --help,--baseline",
        "help tune,--metric",
        "bind -h,--pid"
    })
    void everyCommandHasItsHelp(String line, String text) {
        assertThat(run(line)).isZero();
        assertThat(out.toString()).contains(text);
    }

    @Test
    void theInputLogIsNeverReplaced(@TempDir Path folder) throws IOException {
        Path log = Files.writeString(folder.resolve("jobs.csv"), "submit,runtime,cores\n0,10,2\n");
        assertThat(run("schedule " + log + " --capacity 4 --out " + folder)).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString(UTF_8)).contains("jobs.csv is an input", "Nothing was written");
        assertThat(log).hasContent("submit,runtime,cores\n0,10,2\n");
        assertThat(folder.toFile().list()).containsExactly("jobs.csv");
    }

    @Test
    void aTraceNamedLikeTheTimelineIsNeverReplaced(@TempDir Path folder) throws IOException {
        Path trace = folder.resolve("timeline.json");
        try (InputStream in =
                new GZIPInputStream(Files.newInputStream(EXAMPLES.resolve("sample/rank0.pt.trace.json.gz")))) {
            Files.copy(in, trace);
        }
        byte[] before = Files.readAllBytes(trace);
        assertThat(run("microbatches " + trace + " --out " + folder)).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString(UTF_8)).contains("timeline.json is an input");
        assertThat(trace).hasBinaryContent(before);
    }

    @Test
    void aReportInsideItsProfileTakesARerun(@TempDir Path folder) {
        Cluster.of(1, 2, 2).framework(Cluster.Framework.MEGATRON).simulate().writeKineto(folder);
        assertThat(run("microbatches " + folder + " --out " + folder)).isZero();
        assertThat(run("microbatches " + folder + " --out " + folder)).isZero();
        assertThat(folder.resolve("timeline.json")).content(UTF_8).contains("forward 0");
    }

    @Test
    void warningsNameFilesFromTheInput(@TempDir Path folder) throws IOException {
        Path profile = Cluster.of(1, 1, 4).simulate().writeKineto(folder.resolve("private"));
        Files.writeString(Files.createDirectory(profile.resolve("node1")).resolve("rank9.pt.trace.json"), "{broken");
        Files.copy(profile.resolve("rank1.pt.trace.json.gz"), profile.resolve("node1/rank1.pt.trace.json.gz"));
        Files.createSymbolicLink(profile.resolve("rank8.pt.trace.json"), folder.resolve("nowhere"));
        Path log = Files.writeString(profile.resolve("log.csv"), "start,runtime,cores\n0,10,2\n1,10,2\n2,ten,2\n");
        assertThat(run("diagnose " + profile + " --baseline " + profile + " --json"))
                .isZero();
        assertThat(run("schedule " + log + " --capacity 4 --json")).isZero();
        assertThat(out.toString())
                .contains(
                        "\"node1/rank9.pt.trace.json is",
                        "a copy of",
                        "\"rank8.pt.trace.json does not",
                        "\"log.csv line 4",
                        "\"log.csv has no submit")
                .doesNotContain(folder.toString());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "submit,runtime,cores;0,10,2|Replay.capacity|--capacity N",
                "when,runtime,cores;0,10,2|JobLog.reader().column|--columns",
                "0,10,2|JobLog.reader().header|--header",
                "submit,runtime,cores;01/02/2026 10:00,10,2|JobLog.reader().dateOrder|--dates"
            })
    void theLibrarySpeaksJavaAndTheLauncherAddsItsFlag(String rows, String java, String flag, @TempDir Path folder)
            throws IOException {
        Path log = Files.writeString(folder.resolve("log.csv"), rows.replace(';', '\n'));
        assertThatThrownBy(() -> Replay.of(JobLog.open(log)).run(Policy.fcfs()))
                .hasMessageContaining(java)
                .hasMessageNotContaining("--");
        assertThat(run("schedule " + log)).isEqualTo(Main.BAD_INPUT);
        assertThat(err.toString(UTF_8)).contains(flag);
    }

    @Test
    void columnsAndDaysAreChosen(@TempDir Path folder) throws IOException {
        Path log = Files.writeString(
                folder.resolve("log.csv"),
                "when,runtime,width\n2026-01-01,10,2\n2026-01-02,10,2\n2026-01-03,10,2\n2026-01-04,10,2\n");
        assertThat(run("schedule " + log
                        + " --capacity 4 --columns submit=when,cores=width --from 2026-01-02 --to=2026-01-03"))
                .isZero();
        assertThat(run("schedule " + log
                        + " --capacity 4 --columns submit=when --columns cores=width --from 2026-01-02"))
                .isZero();
        assertThat(out.toString()).containsSubsequence("Replayed 2 jobs", "Replayed 3 jobs");
    }

    @Test
    void everyProcessIdIsAudited(@TempDir Path root) throws IOException {
        for (int pid : new int[] {800, 810}) {
            Path task = Files.createDirectories(root.resolve("proc/" + pid + "/task/" + pid));
            Files.writeString(task.resolve("comm"), "python");
            Files.writeString(task.resolve("status"), "Cpus_allowed_list:\t0-63\n");
            Files.writeString(
                    root.resolve("proc/" + pid + "/environ"),
                    pid == 800 ? "LOCAL_RANK=0\0CUDA_VISIBLE_DEVICES=3" : "LOCAL_RANK=1\0CUDA_VISIBLE_DEVICES=1");
        }
        Files.writeString(
                Files.createDirectories(root.resolve("sys/devices/system/cpu")).resolve("online"), "0-63");
        assertThat(run("bind @data/node0/nvidia-smi-topo.txt " + root + " --pid 800 --pid 810 --json"))
                .as(() -> err.toString(UTF_8))
                .isZero();
        Tree tables = new Tree(JSON.std.anyFrom(out.toString())).get("tables");
        assertThat(tables.get("threads").items())
                .extracting(row ->
                        row.get("tid").text() + " on " + row.get("device").text())
                .containsExactly("800 on 3", "810 on 1");
        assertThat(tables.get("threads").items())
                .allMatch(row -> row.get("planned").exists());
        assertThat(tables.get("plan").items())
                .extracting(row ->
                        row.get("rank").text() + " on " + row.get("device").text())
                .contains("0 on 3", "1 on 1")
                .doesNotContain("0 on 1");
    }

    @Test
    void aSignalDuringAWriteLeavesNoTemporaryFile(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("log.csv");
        Files.write(
                log,
                Stream.concat(
                                Stream.of("submit,runtime,cores"),
                                IntStream.range(0, 300_000).mapToObj(job -> job + ",1,1"))
                        .toList());
        Path report = Files.createDirectory(folder.resolve("report"));
        Process launcher = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "schedule",
                        log.toString(),
                        "--capacity",
                        "4",
                        "--out",
                        report.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        while (launcher.isAlive() && report.toFile().list().length == 0) {
            Thread.sleep(1);
        }
        launcher.destroy();
        launcher.waitFor();
        assertThat(report.toFile().list()).noneMatch(name -> name.endsWith(".tmp"));
    }

    @Test
    void traceWritesTheCulpritBesideAPeer(@TempDir Path folder) throws IOException {
        Path input = Cluster.of(1, 2, 4)
                .framework(Cluster.Framework.DDP)
                .slowRank(5, 1.5)
                .simulate()
                .writeKineto(folder.resolve("in"));
        StringWriter out = new StringWriter();
        PrintStream err = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        assertThat(Main.run(out, err, "trace", input.toString())).isEqualTo(Main.BAD_INPUT);
        assertThat(Main.run(out, err, "trace", input.toString(), "--ranks", "99", "--out", folder.toString()))
                .isEqualTo(Main.BAD_INPUT);
        assertThat(Main.run(out, err, "trace", input.toString(), "--steps", "2", "--out", folder.toString()))
                .isZero();
        assertThat(folder.resolve("trace.json"))
                .content()
                .contains("rank 5 on", "passes on the device", "step 2")
                .doesNotContain("rank 0 on", "step 3");
        assertThat(Main.run(out, err, "breakdown", input.toString(), "--compare", "5"))
                .isZero();
        assertThat(out.toString()).contains("Rank 5 spends", "Kernels per step, against the peers");
    }
}
