package dev.rankscope.examples.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableDoubleArray;
import dev.rankscope.advisor.Bindings;
import dev.rankscope.advisor.Host;
import dev.rankscope.breakdown.DeviceTime;
import dev.rankscope.collectives.CommStats;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Finding;
import dev.rankscope.core.FindingKind;
import dev.rankscope.core.Heading;
import dev.rankscope.core.Profile;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Unit;
import dev.rankscope.core.Verdict;
import dev.rankscope.microbatch.MicroBatches;
import dev.rankscope.report.Report;
import dev.rankscope.scheduling.Job;
import dev.rankscope.scheduling.JobLog;
import dev.rankscope.scheduling.Policy;
import dev.rankscope.scheduling.Replay;
import dev.rankscope.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** Works with reports as a reader does. */
class PageTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("rankscope.root"), "examples");
    private static final String HOSTILE = "</script>&<img src=x onerror=\"document.title='run'\">";
    private static final String LABELS = "shapes.map((shape) => shape.style.text).filter(Boolean)";
    private static final Cluster JOB =
            Cluster.of(2, 2, 4).steps(6).microBatches(4).framework(Cluster.Framework.MEGATRON);

    private static Browser browser;

    @BeforeAll
    static void start(@TempDir Path folder) {
        browser = new Browser(folder);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.errors()).isEmpty();
    }

    static Report diagnosed(Cluster cluster) {
        Profile profile = cluster.simulate().profile();
        return Report.of(
                SlowRanks.in(profile).diagnose(),
                SlowRanks.in(profile).vote(),
                CommStats.of(profile).summarize());
    }

    private static Result replayed() {
        return Replay.of(JobLog.open(EXAMPLES.resolve("data/jobs.swf"))).compare(Policy.fcfs(), Policy.easy());
    }

    @Test
    void theCulpritIsMarkedEverywhereAndEachLinkLeadsSomewhere() {
        browser.open(diagnosed(JOB.slowRank(5, 1.4)));
        assertThat(browser.texts("#verdict > p")).singleElement(STRING).startsWith("1 of 16 ranks is slow: rank 5.");
        assertThat(browser.texts(".facts dt")).contains("Source", "Ranks", "Hosts", "Steps", "Written", "Rankscope");
        for (String title : List.of("The mean step", "Own time above", "Step ", "Votes by rank", "Early arrival")) {
            assertThat(
                            browser.drawn(
                                    browser.figure(title),
                                    "shapes.filter((shape) => shape.style.text && shape.style.fill === '#b71c1c').map((shape) => shape.style.text)"))
                    .as(title)
                    .isNotEmpty()
                    .allMatch(label -> label.matches("5|culprit|5 culprit"));
        }
        assertThat(browser.texts(".tile .culprit")).containsExactly("5");
        assertThat(browser.texts(".graph .culprit title")).containsExactly("rank 5");
        browser.figure("Ranks by host").findElement(By.tagName("select")).sendKeys("stage");
        assertThat(browser.texts(".tile")).hasSize(2).allMatch(tile -> tile.startsWith("stage"));
        assertThat(browser.texts(".finding a")).isNotEmpty();
        assertThat(
                        browser.strings(
                                "return [...document.links].map((link) => link.hash).filter((hash) => !document.querySelector(hash))"))
                .isEmpty();
    }

    @Test
    void aTableSortsSearchesAndFiltersByKeyboard() {
        browser.open(diagnosed(JOB.slowRank(5, 1.4)));
        String ranks = "#table-rank_breakdown tbody td:first-child";
        assertThat(browser.texts(ranks)).hasSize(16).startsWith("5 culprit");
        browser.one("#table-rank_breakdown th [role=button]").sendKeys(Keys.ENTER);
        browser.one("#table-rank_breakdown th[aria-sort]");
        assertThat(Lists.transform(browser.texts(ranks), cell -> cell.replaceAll(" .*", "")))
                .startsWith("0", "1", "2")
                .endsWith("15");
        browser.one("#table-rank_breakdown select").sendKeys("culprit");
        assertThat(browser.texts(ranks)).containsExactly("5 culprit");
        browser.one("#table-rank_breakdown select").sendKeys(Keys.HOME);
        browser.one("#table-rank_breakdown input").sendKeys("no such host");
        assertThat(browser.one("#table-rank_breakdown .dt-empty").getText()).isEqualTo("No row matches.");
    }

    @Test
    void labelsStayInTheirBlocksThroughZoomsAndTheWheelScrollsThePage() {
        browser.open(Report.of(MicroBatches.in(JOB.simulate().profile()).segment()));
        WebElement timeline = browser.figure("Timeline");
        String strays = """
                shapes.filter((shape) => /^(step |F|B)\\d/.test(shape.style.text)).map((label) => {
                  const [block, { x, y, width, height }] = [label.parent.parent.childAt(0), box(label)];
                  return block.type === "rect" && box(block).contain(x + width / 2, y + height / 2) ? "inside" : label.style.text;
                })""";
        timeline.findElement(By.tagName("select")).sendKeys("step 3");
        assertThat(browser.drawn(timeline, LABELS)).contains("step 3", "B3").doesNotContain("step 5");
        for (String control : List.of("Zoom in", "Pan right", "Zoom out", "Zoom out", "Pan left")) {
            Browser.button(timeline, control).sendKeys(Keys.ENTER);
            assertThat(browser.drawn(timeline, strays)).as(control).containsOnly("inside");
        }
        Browser.button(timeline, "Reset zoom").click();
        assertThat(browser.drawn(timeline, LABELS)).contains("step 5");
        assertThat(Browser.button(timeline, "Reset zoom").isEnabled()).isFalse();
        assertThat(browser.run("""
                const canvas = arguments[0].querySelector("canvas"), { left, top } = canvas.getBoundingClientRect();
                return ["wheel", "mousewheel"].every((type) => canvas.dispatchEvent(
                  new WheelEvent(type, { bubbles: true, cancelable: true, deltaY: 120, clientX: left + 400, clientY: top + 100 })))""", timeline)).isEqualTo(true);
    }

    @Test
    void aJobIsFoundInAGanttChartWhoseTooltipHasItsSizeAndDuration() {
        browser.open(Report.of(
                Replay.of(JobLog.of(List.of(Job.of("long", 0, 90_000, 4), Job.of("wide", 40_000, 1800, 17))))
                        .capacity(32)
                        .compare(Policy.easy())));
        WebElement gantt = browser.figure("Gantt chart: easy");
        gantt.findElement(By.cssSelector("[type=search]")).sendKeys("wide", Keys.ENTER);
        assertThat(browser.drawn(gantt, LABELS)).contains("wide");
        new Actions(browser.driver)
                .scrollToElement(gantt.findElement(By.tagName("canvas")))
                .moveToElement(gantt.findElement(By.tagName("canvas")), 20, -40)
                .perform();
        assertThat(gantt.findElement(By.className("tooltip")).getDomProperty("textContent"))
                .contains("wide", "17 processors", "takes 30 min");
        gantt.findElement(By.cssSelector("[type=search]")).sendKeys("r", Keys.ENTER);
        assertThat(gantt.findElement(By.className("status")).getText()).contains("not drawn");
        assertThat(browser.texts(".terms dt")).contains("EASY", "bounded slowdown");
    }

    @Test
    void aCommandIsCopied() {
        browser.open(Report.of(Bindings.on(Host.of(List.of(EXAMPLES.resolve("data/node0/lscpu-p.txt"))))
                .plan()));
        browser.driver.executeCdpCommand(
                "Browser.grantPermissions",
                Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
        Browser.button(browser.one(".command"), "Copy").click();
        Browser.button(browser.one(".command"), "Copied");
        assertThat((String) browser.run("return navigator.clipboard.readText()"))
                .startsWith("numactl --physcpubind=");
    }

    @ParameterizedTest
    @CsvSource({"1280, light", "375, dark"})
    void aPageFitsItsScreenAndHasNoSeriousBarrier(int width, String scheme) throws IOException {
        Profile profile = Cluster.of(2, 2, 2)
                .steps(3)
                .microBatches(2)
                .framework(Cluster.Framework.MEGATRON)
                .slowRank(5, 1.4)
                .simulate()
                .profile();
        browser.open(
                Report.of(
                        SlowRanks.in(profile).diagnose(),
                        DeviceTime.of(profile).breakdown(),
                        MicroBatches.in(profile).segment(),
                        CommStats.of(profile).summarize(),
                        replayed()),
                width,
                scheme);
        browser.openAllTables();
        assertThat((Long) browser.run("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(width);
        assertThat(browser.one("body").getCssValue("background-color"))
                .isEqualTo(scheme.equals("dark") ? "rgba(20, 24, 31, 1)" : "rgba(255, 255, 255, 1)");
        assertThat(browser.barriers()).isEmpty();
        assertThat(browser.texts("th")).noneMatch(label -> label.matches(".*[a-z][A-Z].*"));
        assertThat(browser.texts("th[title='']")).isEmpty();
        assertThat(browser.texts("td")).noneMatch(cell -> cell.matches(".*\\d{10}.*"));
    }

    @Test
    void tenThousandRanksFitInFiveMegabytesAndAPrintLosesNoCulprit() throws IOException {
        Cluster cluster =
                Cluster.of(8, 1, 1250).steps(4).layers(1).microBatches(1).withoutCompute();
        List<Integer> culprits =
                IntStream.range(0, 30).mapToObj(i -> 333 * i + 7).toList();
        for (int rank : culprits) {
            cluster = cluster.slowRank(rank, 1.5);
        }
        assertThat(Files.size(browser.open(diagnosed(cluster)))).isLessThan(5_000_000);
        assertThat(browser.texts(".dense .culprit")).hasSameSizeAs(culprits);
        browser.one("#table-rank_breakdown input").sendKeys("42");
        assertThat(browser.texts("#table-rank_breakdown tbody td:first-child"))
                .singleElement(STRING)
                .startsWith("42");
        assertThat(
                        (String)
                                browser.run(
                                        "dispatchEvent(new Event('beforeprint')); return document.getElementById('culprits').innerText"))
                .contains(Lists.transform(culprits, rank -> "rank " + rank + " on"));
    }

    @Test
    void namesStayTextInEveryChartAndTable() {
        Chart.Labels labels = new Chart.Labels(HOSTILE, HOSTILE, HOSTILE, HOSTILE);
        ImmutableList<Integer> ranks = ContiguousSet.closedOpen(0, 6).asList();
        ImmutableList<String> names = ImmutableList.copyOf(Lists.transform(ranks, rank -> HOSTILE + rank % 2));
        ImmutableDoubleArray values = ImmutableDoubleArray.of(1, 2, 3, 4, 5, 6);
        ImmutableList<Chart.Series> series =
                ImmutableList.of(new Chart.Series(HOSTILE, values), new Chart.Series("x", values));
        ImmutableList<Chart.Block> blocks = ImmutableList.of(new Chart.Block(HOSTILE, HOSTILE, HOSTILE, 0, 1, 0, 1));
        Result result = Result.builder(HOSTILE)
                .verdict(Verdict.PROBLEMS)
                .findings(List.of(Finding.of("slow-rank", List.of(1), HOSTILE, HOSTILE)
                        .withDetail("hosts", names)
                        .withDetail("commands", names)))
                .warnings(names)
                .fact(HOSTILE, HOSTILE)
                .terms(Map.of("script", HOSTILE))
                .section(HOSTILE, HOSTILE, FindingKind.SLOW_RANK)
                .table(Table.of("t", HOSTILE, names)
                        .column(new Heading("a", Unit.NONE, HOSTILE, HOSTILE), name -> name)
                        .column(new Heading("b", Unit.COMMAND, "b", ""), name -> name)
                        .build())
                .chart(new Chart.Bars(labels, Unit.NONE, names, series))
                .chart(new Chart.RankBars(labels, Unit.NONE, ranks, series))
                .chart(new Chart.Lines(labels, Unit.NONE, values, series))
                .chart(new Chart.HeatMap(labels, Unit.NONE, 0, names, ImmutableList.of(1), ImmutableList.of(values)))
                .chart(new Chart.Boxes(labels, ImmutableList.of(new Chart.Box(HOSTILE, ranks, 1, 2, 3, 4, 5))))
                .chart(new Chart.Blocks(labels, Unit.SECONDS, names, blocks))
                .chart(new Chart.Timeline(
                        labels,
                        ranks,
                        rank -> blocks,
                        ImmutableList.of(new Chart.Window(HOSTILE, 0, 1), new Chart.Window("x", 0, 1))))
                .chart(new Chart.RankMap(
                        labels,
                        Unit.NONE,
                        1,
                        ImmutableList.of(new Chart.Place(1, Optional.of(HOSTILE), OptionalInt.empty(), 1))))
                .chart(new Chart.Graph(
                        labels,
                        ImmutableList.of(
                                new Chart.Node(ImmutableSortedSet.of(1), 0),
                                new Chart.Node(ImmutableSortedSet.of(2), 1)),
                        ImmutableList.of(new Chart.Arrow(1, 0, 1, HOSTILE))))
                .build();
        browser.open(Report.of(result));
        browser.one("#table-t input").sendKeys("\">1");
        browser.run("""
                document.querySelectorAll(".drawing").forEach((chart) =>
                  echarts.getInstanceByDom(chart).dispatchAction({ type: "showTip", seriesIndex: 0, dataIndex: 0 }));
                await new Promise((next) => setTimeout(next, 300))""");
        assertThat(browser.texts(".tooltip")).hasSize(7).allMatch(tip -> tip.contains(HOSTILE));
        assertThat(browser.texts("#table-t tbody td:first-child")).containsOnly(HOSTILE + 1);
        assertThat(browser.texts("img")).isEmpty();
        assertThat(browser.driver.getTitle()).isEqualTo("Rankscope report");
    }
}
