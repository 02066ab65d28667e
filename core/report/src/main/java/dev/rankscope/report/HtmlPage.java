package dev.rankscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.html.HtmlEscapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes a result as one page that needs no network, by filling in {@code report.mustache}. */
final class HtmlPage {
    private static final int MOST_ROWS = 1_100;
    private static final int MOST_ITEMS = 200;
    private static final int OPEN_ROWS = 16;
    private static final int OPEN_WARNINGS = 5;
    private static final int LONGEST_CELL = 300;

    private HtmlPage() {}

    static void write(Result result, String title, Writer out) throws IOException {
        boolean charts = !result.charts().isEmpty();
        Map<String, Object> page = ImmutableMap.of(
                "title", title,
                "style", resource("report.css"),
                "verdict", result.verdict().map(Verdict::toString).orElse(""),
                "summary", result.summary().lines().toList(),
                "findings", list(Lists.transform(result.findings(), HtmlPage::finding), "finding", MOST_ITEMS, 0),
                "warnings", list(result.warnings(), "warning", MOST_ITEMS, OPEN_WARNINGS),
                "charts",
                        Lists.transform(
                                result.charts(),
                                chart -> Map.of(
                                        "title",
                                        chart.labels().title(),
                                        "caption",
                                        chart.labels().caption())),
                "tables", Lists.transform(result.tables(), HtmlPage::table),
                "chartData", charts ? ChartJson.of(result.charts()) : "",
                "scripts", charts ? List.of(resource("echarts/echarts.min.js"), resource("report.js")) : List.of());
        try {
            Mustache.compiler()
                    .emptyStringIsFalse(true)
                    .withEscaper(HtmlEscapers.htmlEscaper()::escape)
                    .compile(resource("report.mustache"))
                    .execute(page, out);
        } catch (MustacheException e) {
            Throwables.throwIfInstanceOf(requireNonNullElse(e.getCause(), e), IOException.class);
            throw e;
        }
    }

    /** A list that may be too long to show whole, and that starts folded if it has more than {@code open} items. */
    private static Map<String, Object> list(List<?> items, String noun, int most, int open) {
        return Map.of(
                "any",
                !items.isEmpty(),
                "open",
                !items.isEmpty() && items.size() <= open,
                "count",
                Text.count(items.size(), noun),
                "shown",
                items.subList(0, Math.min(most, items.size())),
                "cut",
                items.size() <= most
                        ? ""
                        : "These are the first " + most + " of " + Text.count(items.size(), noun)
                                + "; the JSON and CSV forms are not cut short.");
    }

    private static Map<String, Object> finding(Finding finding) {
        return Map.of(
                "kind",
                finding.kind(),
                "summary",
                finding.summary(),
                "evidence",
                finding.evidence(),
                "remedy",
                finding.remedy(),
                "saving",
                finding.savingText().orElse(""));
    }

    private static Map<String, Object> table(Table table) {
        List<String> names = table.columns();
        List<Integer> columns = IntStream.range(0, names.size()).boxed().toList();
        List<Integer> rows = ContiguousSet.closedOpen(0, table.size()).asList();
        return Map.of(
                "title",
                table.title(),
                "name",
                table.name(),
                "columns",
                Lists.transform(
                        columns,
                        column -> cell(names.get(column), table.size() > 0 && table.cell(0, column) instanceof String)),
                "rows",
                list(
                        Lists.transform(
                                rows,
                                row -> Lists.transform(
                                        columns,
                                        column -> cell(
                                                Ascii.truncate(table.display(row, column), LONGEST_CELL, "..."),
                                                table.cell(row, column) instanceof String))),
                        "row",
                        MOST_ROWS,
                        OPEN_ROWS));
    }

    private static Map<String, Object> cell(String text, boolean isText) {
        return Map.of("text", text, "isText", isText);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(HtmlPage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
