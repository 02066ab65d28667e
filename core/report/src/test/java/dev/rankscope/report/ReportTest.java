package dev.rankscope.report;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final String HOSTILE = "</script><img src=x onerror=\"document.title='run'\">";

    @TempDir
    Path folder;

    private static Result withTable(String name, Object... cells) {
        return Result.builder("The answer.")
                .table(Table.of(name, "Cells", List.of(cells))
                        .column("cell", cell -> cell)
                        .build())
                .build();
    }

    @Test
    void csvCellsStayText() throws IOException {
        Report.of(withTable("t", "=1+1", " @x", "a,\"b\"", -5, 1.5, Double.NaN)).writeCsv(folder);
        assertThat(Files.readAllLines(folder.resolve("t.csv")))
                .containsExactly("cell", "'=1+1", "' @x", "\"a,\"\"b\"\"\"", "-5", "1.5", "");
    }

    @Test
    void everyFormCarriesTheSameResult() {
        Finding finding = Finding.of("slow-rank", List.of(5), "Rank 5 | <b>", "Mend it.")
                .withSaving(Duration.ofMillis(4))
                .withDetail("victims", Set.of(4));
        Report report = Report.of(
                Result.builder("Slow.")
                        .verdict(Verdict.PROBLEMS)
                        .findings(List.of(finding))
                        .build(),
                withTable("t", 1736410576431631806L));
        assertThat(report.toJson()).isEqualTo("""
                {"verdict":"problems","summary":"Slow.\\nThe answer.","warnings":[],"findings":[{"kind":"slow-rank","ranks":[5],\
                "summary":"Rank 5 | <b>","savedNsPerStep":4000000,"evidence":[],"remedy":"Mend it.","victims":[4]}],\
                "tables":{"t":[{"cell":1736410576431631806}]}}""");
        assertThat(report.toMarkdown()).contains("Rank 5 \\| \\<b\\>", "| 1736410576431631806 |");
        assertThat(report.toText()).startsWith("Slow.").containsSubsequence("saves 4 ms", "1736410576431631806");
    }

    @Test
    void everyChartDrawsInChromiumAndNamesStayText() throws Exception {
        Chart.Labels labels = new Chart.Labels(HOSTILE, HOSTILE, HOSTILE, HOSTILE);
        ImmutableList<String> names =
                IntStream.range(0, 60).mapToObj(i -> HOSTILE + i).collect(toImmutableList());
        ImmutableDoubleArray values =
                ImmutableDoubleArray.copyOf(IntStream.range(0, 60).asDoubleStream());
        ImmutableList<Chart.Series> series = ImmutableList.of(new Chart.Series(HOSTILE, values));
        Result.Builder result = Result.builder(HOSTILE)
                .warnings(List.of(HOSTILE))
                .chart(new Chart.Bars(labels, names, series))
                .chart(new Chart.HeatMap(labels, HOSTILE, names, series))
                .chart(new Chart.Lines(
                        labels,
                        values,
                        names.stream()
                                .map(name -> new Chart.Series(name, values))
                                .collect(toImmutableList())))
                .chart(new Chart.Boxes(
                        labels,
                        names.stream()
                                .map(name -> new Chart.Box(name, HOSTILE, 1, 2, 3, 4, 5))
                                .collect(toImmutableList())))
                .chart(new Chart.Blocks(
                        labels,
                        names,
                        IntStream.range(0, 60)
                                .mapToObj(i -> new Chart.Block(HOSTILE, HOSTILE, i, i + 1, i, 1))
                                .collect(toImmutableList())))
                .chart(new Chart.Graph(
                        labels,
                        names.stream()
                                .map(name -> new Chart.Node(name, HOSTILE))
                                .collect(toImmutableList()),
                        ImmutableList.of(new Chart.Arrow(0, 1, 1, HOSTILE))));
        Path page = Report.of(result.build(), withTable("t", HOSTILE)).writeHtml(folder.resolve("page.html"));
        Files.writeString(page, """
                <script>document.querySelectorAll(".chart").forEach((chart) =>
                  echarts.getInstanceByDom(chart).dispatchAction({type: "showTip", seriesIndex: 0, dataIndex: 1}))</script>
                """, StandardOpenOption.APPEND);
        String dom = render(page).replaceAll("(?s)<script.*?</script>", "");
        assertThat(Pattern.compile("data-shapes=\"(\\d+)\"")
                        .matcher(dom)
                        .results()
                        .map(found -> Integer.parseInt(found.group(1))))
                .hasSize(6)
                .allMatch(shapes -> shapes > 60);
        assertThat(dom).contains("<title>Rankscope report</title>", "pre-line").doesNotContain("<img");
    }

    private String render(Path page) throws Exception {
        Optional<Path> chromium = Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(entry -> Path.of(entry, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "chromium is not on the PATH");
        List<String> command = Lists.newArrayList(
                chromium.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1200,900",
                "--user-data-dir=" + folder.resolve("browser"),
                "--dump-dom",
                page.toUri().toString());
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        Path dom = folder.resolve("dom.html");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(dom.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            browser.destroyForcibly();
        }
        return Files.readString(dom);
    }
}
