package dev.rankscope.examples.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.rankscope.core.Progress;
import dev.rankscope.core.internal.Tree;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.jr.ob.JSON;

class MainTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("rankscope.root"), "examples");

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private int run(String line) {
        String[] words = Splitter.on(' ')
                .splitToStream(line)
                .map(word -> word.replace("@", EXAMPLES + "/"))
                .toArray(String[]::new);
        return Main.run(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), words);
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
        assertThat(new Tree(JSON.std.anyFrom(out.toString(UTF_8)))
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
                "bind --capacity 3|no option",
                "frobnicate|no command",
                "diagnose @sample --out @shell.jsh|cannot be written"
            })
    void badInputExitsWithTwoAndSaysWhy(String line, String message) {
        assertThat(run(line)).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains(message);
    }

    @Test
    void runningOutOfMemorySaysHowToAllowMore() {
        PrintStream exhausted = new PrintStream(out, true, UTF_8) {
            @Override
            public void print(String text) {
                throw new OutOfMemoryError();
            }
        };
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
}
