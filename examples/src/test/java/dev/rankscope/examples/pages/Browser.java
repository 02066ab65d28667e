package dev.rankscope.examples.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.rankscope.report.Report;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The system's Chromium, showing one report at a time. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    final ChromeDriver driver;
    private final Path folder;

    Browser(Path folder) {
        this.folder = folder;
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(PATIENCE).scriptTimeout(PATIENCE);
    }

    private static File onPath(String program) {
        Optional<File> found = Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(entry -> new File(entry, program))
                .filter(File::canExecute)
                .findFirst();
        assumeTrue(found.isPresent(), program + " is not on the PATH");
        return found.get();
    }

    Path open(Report report) {
        return open(report, 1280, "light");
    }

    Path open(Report report, int width, String scheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        Path page = report.writeHtml(folder.resolve("page.html"));
        driver.get(page.toUri().toString());
        one("body[data-ready]");
        return page;
    }

    WebElement one(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    WebElement figure(String title) {
        return driver.findElement(By.xpath("//figure[starts-with(.//h3, '" + title + "')]"));
    }

    static WebElement button(WebElement parent, String text) {
        return parent.findElement(By.xpath(".//button[. = '" + text + "']"));
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    List<String> strings(String script, Object... arguments) {
        return ((List<?>) run(script, arguments)).stream().map(String::valueOf).toList();
    }

    List<String> texts(String selector) {
        return strings("return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector);
    }

    /** Evaluates an expression about {@code shapes}, which are what a figure's canvas shows once it is next drawn. */
    List<String> drawn(WebElement figure, String expression) {
        return strings("""
                await new Promise((next) => requestAnimationFrame(() => setTimeout(next, 50)));
                const chart = echarts.getInstanceByDom(arguments[0].querySelector(".drawing"));
                const shapes = chart.getZr().storage.getDisplayList(true);
                const box = (shape) => { const area = shape.getBoundingRect().clone(); area.applyTransform(shape.getComputedTransform()); return area; };
                return\s""" + expression, figure);
    }

    void openAllTables() {
        run("""
                document.querySelectorAll("details.table").forEach((table) => (table.open = true));
                while (document.querySelector("details.table > table")) await new Promise((next) => setTimeout(next, 20));""");
    }

    /** Returns axe-core's serious and critical findings. */
    List<String> barriers() throws IOException {
        run(Resources.toString(Resources.getResource("axe.min.js"), UTF_8));
        return strings("""
                return (await axe.run({ resultTypes: ["violations"] })).violations
                  .filter(({ impact }) => impact === "serious" || impact === "critical")
                  .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)""");
    }

    List<String> errors() {
        return Lists.transform(
                driver.manage().logs().get("browser").getAll(),
                entry -> entry.getMessage().replaceAll("base64,\\S+", ""));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
