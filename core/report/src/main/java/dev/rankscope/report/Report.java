package dev.rankscope.report;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.rankscope.core.Result;
import dev.rankscope.core.internal.AtomicFile;
import dev.rankscope.core.internal.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A result in the forms that people and programs read. Immutable.
 *
 * <p>Files are UTF-8, and appear whole or not at all. A failure to write throws {@link UncheckedIOException} and leaves
 * the earlier file as it was.
 */
public final class Report {
    /** Lists the CSV files that a report wrote, so that the next one removes those and no others. */
    private static final String MANIFEST = ".rankscope-tables";

    private static final int TEXT_ROWS = 40;

    private final Result result;
    private final String title;

    private Report(Result result, String title) {
        this.result = result;
        this.title = title;
    }

    /** Starts a report of one result, or of several combined. */
    public static Report of(Result first, Result... more) {
        return new Report(Arrays.stream(more).reduce(first, Result::and), "Rankscope report");
    }

    /** Sets the heading. */
    public Report title(String text) {
        return new Report(result, text);
    }

    /** Writes one page that works offline, and returns its path. */
    @CanIgnoreReturnValue
    public Path writeHtml(Path file) {
        return AtomicFile.write(file, out -> new HtmlPage(result, title, out).write());
    }

    /** Writes one page that works offline, and returns its path. */
    @CanIgnoreReturnValue
    public Path writeHtml(String file) {
        return writeHtml(Path.of(file));
    }

    /** Writes a CSV file for each table, and removes those of an earlier report in that folder. */
    public void writeCsv(Path folder) {
        Path manifest = folder.resolve(MANIFEST);
        Set<String> current =
                result.tables().stream().map(table -> table.name() + ".csv").collect(toImmutableSet());
        try {
            Set<String> earlier =
                    Files.exists(manifest) ? Set.copyOf(Files.readAllLines(manifest, ISO_8859_1)) : Set.of();
            Map<Path, AtomicFile.Content> files = new LinkedHashMap<>();
            files.put(manifest, out -> out.write(String.join("\n", Sets.union(current, earlier))));
            result.tables()
                    .forEach(table -> files.put(folder.resolve(table.name() + ".csv"), out -> Csv.write(table, out)));
            AtomicFile.writeAll(files);
            for (String stale : Sets.difference(earlier, current)) {
                if (stale.matches("\\w+\\.csv")) {
                    Files.deleteIfExists(folder.resolve(stale));
                }
            }
            AtomicFile.write(manifest, out -> out.write(String.join("\n", current)));
        } catch (IOException e) {
            throw AtomicFile.failure(folder, e);
        }
    }

    /** Writes {@code report.html} and the CSV files into a folder, and returns the page's path. */
    @CanIgnoreReturnValue
    public Path writeTo(Path folder) {
        writeCsv(folder);
        return writeHtml(folder.resolve("report.html"));
    }

    /** Writes {@code report.html} and the CSV files into a folder, and returns the page's path. */
    @CanIgnoreReturnValue
    public Path writeTo(String folder) {
        return writeTo(Path.of(folder));
    }

    /** Streams the result as one JSON object with every row of every table. The writer stays open. */
    public void writeJson(Writer out) {
        ResultJson.write(result, out);
    }

    /** Returns the result as one JSON object with every row of every table. */
    public String toJson() {
        StringWriter out = new StringWriter();
        writeJson(out);
        return out.toString();
    }

    /** Returns the result as Markdown, with the first hundred rows of each table. */
    public String toMarkdown() {
        return Markdown.of(result, title);
    }

    /** Returns the conclusion, every finding and warning, and the head and tail of the named tables, or of all. */
    public String toText(String... tables) {
        StringBuilder text = new StringBuilder(result.summary()).append('\n');
        result.findings().forEach(finding -> text.append('\n').append(finding).append('\n'));
        text.append(result.warnings().isEmpty() ? "" : "\n");
        result.warnings()
                .forEach(warning -> text.append("Warning: ").append(warning).append('\n'));
        result.tables().stream()
                .filter(table -> table.size() > 0
                        && (tables.length == 0 || List.of(tables).contains(table.name())))
                .forEach(table ->
                        text.append('\n').append(table.toText(TEXT_ROWS)).append('\n'));
        return Text.printable(text.toString());
    }

    @Override
    public String toString() {
        return result.toString();
    }
}
