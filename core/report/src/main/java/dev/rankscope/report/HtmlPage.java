package dev.rankscope.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.html.HtmlEscapers;
import dev.rankscope.core.Chart;
import dev.rankscope.core.Finding;
import dev.rankscope.core.Result;
import dev.rankscope.core.Table;
import dev.rankscope.core.Verdict;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.List;

/** Writes a result as one page that needs no network. */
final class HtmlPage {
    private static final int MOST_ROWS = 1_100;
    private static final int MOST_ITEMS = 200;

    private final Result result;
    private final String title;
    private final Writer out;

    HtmlPage(Result result, String title, Writer out) {
        this.result = result;
        this.title = title;
        this.out = out;
    }

    void write() throws IOException {
        out.write("""
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy"
                 content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
                """);
        element("title", title);
        out.write("<style>" + resource("report.css") + "</style></head><body>\n");
        element("h1", title);
        String verdict = result.verdict().map(Verdict::toString).orElse("");
        out.write("<section class=\"conclusion " + verdict + "\">"
                + (verdict.isEmpty() ? "" : "<strong>" + verdict + "</strong>"));
        for (String line : result.summary().lines().toList()) {
            element("p", line);
        }
        out.write("</section>\n");
        for (Finding finding : Iterables.limit(result.findings(), MOST_ITEMS)) {
            finding(finding);
        }
        more(result.findings().size(), MOST_ITEMS, "findings");
        warnings();
        for (Chart chart : result.charts()) {
            element("h2", chart.labels().title());
            element("p", chart.labels().caption());
            out.write("<div class=\"chart\"></div>\n");
        }
        out.write(result.tables().isEmpty() ? "" : "<h2>Tables</h2>\n");
        for (Table table : result.tables()) {
            table(table);
        }
        if (!result.charts().isEmpty()) {
            out.write(
                    "<script type=\"application/json\" id=\"charts\">" + ChartJson.of(result.charts()) + "</script>\n");
            for (String script : List.of("echarts/echarts.min.js", "report.js")) {
                out.write("<script>" + resource(script) + "</script>\n");
            }
        }
        out.write("</body></html>\n");
    }

    private void finding(Finding finding) throws IOException {
        out.write("<section class=\"finding\">");
        element("code", finding.kind());
        element("h3", finding.summary());
        out.write("<ul>");
        if (finding.savedPerStep().isPresent()) {
            element(
                    "li",
                    "Fixing it saves "
                            + Text.duration(finding.savedPerStep().get().toNanos()) + " per step.");
        }
        for (String line : finding.evidence()) {
            element("li", line);
        }
        out.write("</ul>");
        element("p", "Remedy: " + finding.remedy());
        out.write("</section>\n");
    }

    private void warnings() throws IOException {
        if (!result.warnings().isEmpty()) {
            out.write("<details class=\"warnings\"" + (result.warnings().size() <= 5 ? " open>" : ">"));
            element("summary", Text.count(result.warnings().size(), "warning"));
            out.write("<ul>");
            for (String warning : Iterables.limit(result.warnings(), MOST_ITEMS)) {
                element("li", warning);
            }
            out.write("</ul>");
            more(result.warnings().size(), MOST_ITEMS, "warnings");
            out.write("</details>\n");
        }
    }

    private void table(Table table) throws IOException {
        out.write(table.size() > 0 && table.size() <= 16 ? "<details open>" : "<details>");
        element("summary", table.title() + " (" + table.name() + ", " + Text.count(table.size(), "row") + ")");
        out.write("<div class=\"table\"><table><tr>");
        List<String> columns = table.columns();
        for (int column = 0; column < columns.size(); column++) {
            out.write((table.size() > 0 && table.cell(0, column) instanceof String ? "<th class=t>" : "<th>")
                    + escaped(columns.get(column)));
        }
        for (int row = 0; row < Math.min(table.size(), MOST_ROWS); row++) {
            out.write("\n<tr>");
            for (int column = 0; column < columns.size(); column++) {
                out.write(table.cell(row, column) instanceof String ? "<td class=t>" : "<td>");
                out.write(escaped(Ascii.truncate(table.display(row, column), 300, "...")));
            }
        }
        out.write("</table></div>");
        more(table.size(), MOST_ROWS, "rows");
        out.write("</details>\n");
    }

    private void more(int count, int shown, String noun) throws IOException {
        if (count > shown) {
            element(
                    "p",
                    "These are the first " + shown + " of " + count + " " + noun
                            + "; the JSON and CSV forms are not cut short.");
        }
    }

    private void element(String tag, String text) throws IOException {
        out.write("<" + tag + ">" + escaped(text) + "</" + tag + ">");
    }

    private static String escaped(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(HtmlPage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
